"""Boosted trees over named columns."""

from collections.abc import Mapping
from typing import Any, Self

import lightgbm
import numpy as np
import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats

COMMON_SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": 15,
    "min_data_in_leaf": 50,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class Trees:
    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self._booster = lightgbm.Booster(model_str=text)
        except lightgbm.basic.LightGBMError as error:
            raise LexSubConError(f"the ranker's trees do not load: {error}") from error
        self._columns = self._booster.feature_name()

    @classmethod
    def fit(cls, inputs: pl.DataFrame, labels: pl.Series, settings: Mapping[str, Any]) -> Self:
        data = lightgbm.Dataset(_matrix(inputs), labels.to_numpy(), feature_name=inputs.columns)
        return cls(lightgbm.train({**COMMON_SETTINGS, **settings}, data).model_to_string())

    def log_odds(self, inputs: pl.DataFrame) -> Floats:
        if missing := [name for name in self._columns if name not in inputs.columns]:
            raise LexSubConError(
                f"the ranker reads {missing[0]}, which this version doesn't compute: rebuild it"
            )
        matrix = _matrix(inputs.select(self._columns))
        return np.asarray(self._booster.predict(matrix, raw_score=True, num_threads=1))


def _matrix(inputs: pl.DataFrame) -> Floats:
    return inputs.cast(pl.Float32).to_numpy(order="c")
