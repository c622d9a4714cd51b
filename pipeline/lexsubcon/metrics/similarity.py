"""The two correlations of SemEval-2020 task 3, from arrays of [..., pair, context].

An undefined one is NaN.
"""

import numpy as np
from scipy.stats import rankdata

from lexsubcon.core.vectors import Floats, dots
from lexsubcon.metrics.bootstrap import SEED, interval

RESAMPLES = 1000


def subtask1(predicted: Floats, human: Floats) -> Floats:
    """The uncentred correlation of the change from context 1 to context 2."""
    return _uncentred(*(each[..., 1] - each[..., 0] for each in (predicted, human)))


def subtask2(predicted: Floats, human: Floats) -> Floats:
    """The harmonic mean of Pearson and Spearman. Two of opposite signs have none."""
    pooled = [each.reshape(*each.shape[:-2], -1) for each in (predicted, human)]
    pearson, spearman = _pearson(*pooled), _pearson(*(rankdata(x, axis=-1) for x in pooled))
    total = np.where(pearson * spearman > 0, pearson + spearman, np.nan)
    return np.asarray(2 * pearson * spearman / total)


SUBTASKS = {"subtask1": subtask1, "subtask2": subtask2}


def correlations(predicted: Floats, human: Floats) -> dict[str, float | None]:
    found = {name: float(subtask(predicted, human)) for name, subtask in SUBTASKS.items()}
    return {name: None if np.isnan(value) else round(value, 4) for name, value in found.items()}


def intervals(predicted: Floats, human: Floats) -> dict[str, list[float] | None]:
    """95% intervals, from resampling the pairs."""
    draws = np.random.default_rng(SEED).integers(len(human), size=(RESAMPLES, len(human)))
    found = {name: subtask(predicted[draws], human[draws]) for name, subtask in SUBTASKS.items()}
    return {
        name: None if np.isnan(each).all() else [round(x, 4) for x in interval(each.astype(float))]
        for name, each in found.items()
    }


def _pearson(x: Floats, y: Floats) -> Floats:
    shifted = (each - each[..., :1] for each in (x, y))  # so that a constant is exactly 0
    return _uncentred(*(each - each.mean(-1, keepdims=True) for each in shifted))


def _uncentred(x: Floats, y: Floats) -> Floats:
    lengths = np.sqrt(dots(x, x) * dots(y, y))
    return np.asarray(dots(x, y) / np.where(lengths > 0, lengths, np.nan))
