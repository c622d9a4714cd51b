"""Arithmetic on rows of vectors.

Unlike BLAS, einsum sums every row alike wherever it stands, and starts no threads to rival the
models'.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


def as_array(tensor: Any) -> Floats:
    array: Floats = tensor.detach().float().cpu().numpy()
    return array


def dots(rows: Floats, other: Floats) -> Floats:
    products: Floats = np.einsum("...d,...d->...", rows, other)
    return products


def highest(scores: Floats, allowed: NDArray[np.bool_], count: int) -> NDArray[np.intp]:
    """The places of the highest scores that are allowed, the best first."""
    rows = np.flatnonzero(allowed)
    if count < len(rows):
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return rows[np.lexsort((rows, -scores[rows]))]


def log_sum_exp(rows: Floats) -> Floats:
    top = rows.max(-1)
    totals: Floats = top + np.log(np.exp(rows - top[..., None]).sum(-1))
    return totals


def unit(rows: Floats) -> Floats:
    """The rows scaled to length 1. A row of zeros stays as it is."""
    scaled: Floats = rows / np.maximum(np.sqrt(dots(rows, rows)), 1e-12)[..., None]
    return scaled
