"""Every metric is a ratio of two sums over items, which is all that a bootstrap needs of it."""

from collections.abc import Mapping
from math import fsum

# For each item that counts: what it adds to the numerator, and to the denominator.
Tally = Mapping[str, tuple[float, float]]


def mean_of(values: Mapping[str, float]) -> Tally:
    return {identifier: (value, 1.0) for identifier, value in values.items()}


def percent(tally: Tally) -> float | None:
    total = fsum(denominator for _, denominator in tally.values())
    reached = fsum(numerator for numerator, _ in tally.values())
    return round(100 * reached / total, 2) if total else None
