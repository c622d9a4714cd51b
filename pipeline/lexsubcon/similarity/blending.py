"""Fits the straight line from measures to ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats

FOLDS = 10
SCALE = (0, 10)


@dataclass(frozen=True)
class Line:
    weights: dict[str, float]
    intercept: float

    def rate(self, measures: Mapping[str, Floats]) -> Floats:
        total = sum(weight * measures[name] for name, weight in self.weights.items())
        return np.asarray(np.clip(total + self.intercept, *SCALE))


def fit(table: pl.DataFrame, names: Sequence[str]) -> Line:
    """Least squares with no negative weight, in which the two subtasks count alike."""
    from scipy.optimize import nnls  # slow to import, and rating needs none of it

    values = table.select(*names, "rating").to_numpy()
    means = values.mean(0)
    subtasks = [values - means, values[1::2] - values[::2]]
    rows = np.concatenate([each / (np.linalg.norm(each[:, -1]) or 1) for each in subtasks])
    weights, _ = nnls(rows[:, :-1], rows[:, -1])
    intercept = means[-1] - means[:-1] @ weights
    return Line(dict(zip(names, weights.tolist(), strict=True)), float(intercept))


def out_of_fold(table: pl.DataFrame, names: Sequence[str]) -> Floats:
    """Each row's rating, from a line that has seen no context of its two words."""
    words = table["lemmas"].list.sort().list.join(" ")
    if words.n_unique() < 2:
        raise LexSubConError("a fitted similarity method needs two or more pairs: raise 'limit'")
    folds = words.rank("dense").to_numpy() % FOLDS
    ratings = np.zeros(len(table))
    for fold in np.unique(folds):
        line, held = fit(table.filter(folds != fold), names), table.filter(folds == fold)
        ratings[folds == fold] = line.rate({name: held[name].to_numpy() for name in names})
    return ratings
