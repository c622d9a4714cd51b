"""Boosted trees over named columns, read from LightGBM's text.

They give LightGBM's own results without importing it, which is slow and on macOS needs libomp.
"""

import re
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats

FIELD = re.compile(r"^(\w+)=(.*)$", re.MULTILINE)
MOST_LEAVES = 16  # each is a bit of a mask
ROWS_AT_ONCE = 256
# Bits of a split's `decision_type`. No other is set by the settings that a ranker is trained with.
MISSING_GOES_LEFT, KNOWS_MISSING = 2, 8


class Trees:
    """A row that fails a split rules out the leaves to its left, and ends in the first that stays.

    So all splits are tested at once, and no tree is walked (Lucchese et al.'s QuickScorer).
    """

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self._read(text)
        except (KeyError, IndexError, ValueError) as error:
            raise LexSubConError(f"the ranker's trees do not load: {error!r}") from error

    def _read(self, text: str) -> None:
        header, *trees = text[: text.index("end of trees")].split("\nTree=")
        self._columns = dict(FIELD.findall(header))["feature_names"].split()
        shape = (MOST_LEAVES - 1, len(trees))
        columns, kinds = np.zeros(shape, np.intp), np.zeros(shape, np.intp)
        thresholds, self._lost = np.zeros(shape), np.zeros((*shape, 1), np.uint16)
        self._values = np.zeros((len(trees), MOST_LEAVES))
        for tree, lines in enumerate(trees):
            fields = {name: values.split() for name, values in FIELD.findall(lines)}
            splits = np.s_[: len(fields["threshold"]), tree]
            columns[splits], kinds[splits] = fields["split_feature"], fields["decision_type"]
            thresholds[splits] = fields["threshold"]
            leaves, self._lost[splits][:, 0] = _leaves(fields)
            self._values[tree, : len(leaves)] = [fields["leaf_value"][leaf] for leaf in leaves]
        if (kinds & ~(MISSING_GOES_LEFT | KNOWS_MISSING)).any():
            raise ValueError("a split is not on a number")
        goes_left = np.where(kinds & KNOWS_MISSING, kinds & MISSING_GOES_LEFT, thresholds >= 0)
        self._tested = columns + len(self._columns) * (goes_left == 0)
        # The largest number in single precision that passes.
        nearest = np.minimum(thresholds, np.finfo(np.float32).max).astype(np.float32)
        below = np.nextafter(nearest, np.float32(-np.inf))
        self._thresholds = np.where(nearest > thresholds, below, nearest)[..., None]

    def log_odds(self, inputs: pl.DataFrame) -> Floats:
        if missing := sorted(set(self._columns) - set(inputs.columns)):
            raise LexSubConError(
                f"the ranker reads {missing[0]}, which this version doesn't compute: rebuild it"
            )
        values = inputs[self._columns].to_numpy().T.astype(np.float32)
        # Each column twice: for the splits that send a missing value left, and right.
        values = np.vstack([np.where(np.isnan(values), end, values) for end in (-np.inf, np.inf)])
        parts = np.split(values, range(ROWS_AT_ONCE, len(inputs), ROWS_AT_ONCE), axis=1)
        return np.concatenate([self._sums(np.ascontiguousarray(each)) for each in parts])

    def _sums(self, values: Floats) -> Floats:
        lost = np.zeros((len(self._values), values.shape[1]), np.uint16)
        for tested, thresholds, left in zip(
            self._tested, self._thresholds, self._lost, strict=True
        ):
            lost |= left * (values[tested] > thresholds)
        leaves = np.bitwise_count(lost & ~(lost + 1))
        sums: Floats = np.take_along_axis(self._values, leaves, 1).cumsum(0)[-1]
        return sums


def _leaves(fields: dict[str, Any]) -> tuple[list[int], list[int]]:
    """A tree's leaves from left to right, and for each split the mask of those on its left."""
    leaves: list[int] = []
    masks = [0] * len(fields["left_child"])

    def visit(node: int) -> None:
        if node < 0:
            leaves.append(~node)
            return
        first = len(leaves)
        visit(int(fields["left_child"][node]))
        masks[node] = (1 << len(leaves)) - (1 << first)
        visit(int(fields["right_child"][node]))

    visit(0 if masks else ~0)
    return leaves, masks
