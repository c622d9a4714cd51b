"""Searches for the weights that give the highest `best`, one weight at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats
from lexsubcon.metrics.semeval import Gold, normalise, scored_items

# The paper searches from 0 to 1. Raw features differ in scale, so small values lie closer.
GRID = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
SMALLEST_GAIN = 1e-9


@dataclass(frozen=True)
class Objective:
    """Rows are grouped by instance, and a tie goes to the earlier one."""

    terms: Floats  # [feature, row]
    credit: Floats  # what `best` gives a row if it comes first
    firsts: NDArray[np.int64]  # each instance's first row

    @classmethod
    def of(cls, ranking: pl.DataFrame, features: list[str], gold: Gold) -> Self:
        items = scored_items(gold)
        rows = ranking.filter(pl.col("instance").is_in(list(items)))
        keys = rows["instance", "candidate"].iter_rows()
        credit = np.array([items[name].credit([normalise(word)]) for name, word in keys])
        firsts = np.flatnonzero(rows["instance"].is_first_distinct().to_numpy())
        return cls(rows.select(features).to_numpy().T.copy(), credit, firsts)

    def __call__(self, weights: Floats) -> float:
        scores = np.einsum("f,fr->r", weights, self.terms)
        sizes = np.diff(self.firsts, append=len(scores))
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, self.firsts).repeat(sizes))
        return float(self.credit[tops[np.searchsorted(tops, self.firsts)]].sum())


def tune(ranking: pl.DataFrame, weights: Mapping[str, float], gold: Gold) -> dict[str, float]:
    """Climbs from `weights` and from each feature alone. Without a gain, `weights` stay."""
    objective = Objective.of(ranking, list(weights), gold)
    best: Floats = np.array(list(weights.values()), np.float64)
    if len(objective.firsts):
        for start in (best, *np.eye(len(best))):
            climbed = _climb(start, objective)
            best = climbed if objective(climbed) > objective(best) + SMALLEST_GAIN else best
    return dict(zip(weights, best.tolist(), strict=True))


def _climb(weights: Floats, objective: Objective) -> Floats:
    places = np.arange(len(weights))
    while True:
        moves = (np.where(places == place, value, weights) for place in places for value in GRID)
        step = max((move for move in moves if move.any()), key=objective)
        if objective(step) <= objective(weights) + SMALLEST_GAIN:
            return weights
        weights = step
