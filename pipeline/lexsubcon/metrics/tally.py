"""Every metric is a ratio of two sums over items, which is all that a bootstrap needs of it."""

import statistics
from collections.abc import Mapping, Sequence
from math import fsum

# For each item that counts: what it adds to the numerator, and to the denominator.
Tally = Mapping[str, tuple[float, float]]


def mean_of(values: Mapping[str, float]) -> Tally:
    return {identifier: (value, 1.0) for identifier, value in values.items()}


def percent(tally: Tally) -> float | None:
    total = fsum(denominator for _, denominator in tally.values())
    reached = fsum(numerator for numerator, _ in tally.values())
    return round(100 * reached / total, 2) if total else None


def mean_tally(tallies: Sequence[Tally]) -> Tally:
    """Averaged item by item, so that the mean gets intervals like any one system."""
    return {
        name: (
            statistics.fmean(tally[name][0] for tally in tallies),
            statistics.fmean(tally[name][1] for tally in tallies),
        )
        for name in tallies[0]
    }


def deviation(tallies: Sequence[Tally]) -> float | None:
    values = [value for tally in tallies if (value := percent(tally)) is not None]
    return round(statistics.stdev(values), 2) if len(values) > 1 else None
