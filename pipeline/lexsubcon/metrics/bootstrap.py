"""Intervals from resampling lemmas, since the sentences of one lemma succeed or fail together."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lexsubcon.metrics.tally import Tally

RESAMPLES = 10_000
PERCENTILES = (2.5, 97.5)
SEED = 0


def resample(tallies: Sequence[Tally], lemmas: Mapping[str, str]) -> NDArray[np.float64]:
    """Percentages as [tally, resample]. All tallies get the same lemmas, so that they pair up."""
    places = {lemma: place for place, lemma in enumerate(sorted(set(lemmas.values())))}
    sums = np.zeros((2, len(tallies), len(places)))
    for row, tally in enumerate(tallies):
        for identifier, parts in tally.items():
            sums[:, row, places[lemmas[identifier]]] += parts
    generator, size = np.random.default_rng(SEED), len(places)
    draws = (generator.integers(size, size=size) for _ in range(RESAMPLES))
    totals = [np.einsum("ptl,l->pt", sums, np.bincount(each, minlength=size)) for each in draws]
    numerators, denominators = np.stack(totals, axis=-1)
    return np.asarray(100 * numerators / np.where(denominators > 0, denominators, np.nan))


def interval(resampled: NDArray[np.float64]) -> tuple[float, float]:
    """The middle 95%, of the resamples in which the figure is defined."""
    low, high = np.nanpercentile(resampled, PERCENTILES)
    return float(low), float(high)
