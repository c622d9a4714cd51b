"""Fits the confidence to held-out items, by logistic regression."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from lexsubcon.config.adapters import Blend
from lexsubcon.core.vectors import Floats
from lexsubcon.substitution import confidence
from lexsubcon.substitution.training.ranker_fitting import measure

UNCHANGED = np.array([0.0, 1.0, 1.0])  # where a few items leave it
LEAST_SLOPE = 0.1  # so that the confidence rises with the score


def fit_blend(
    instances: pl.DataFrame,
    labelled: pl.DataFrame,
    features: Mapping[str, pl.DataFrame],
    weights: Mapping[str, float],
) -> Blend:
    """`labelled` has the candidates, with a `label` for each."""
    table, labels = confidence.terms(labelled, features, weights), labelled["label"].to_numpy()
    inputs = table.select(pl.lit(1.0), "level", pl.col("sum") * pl.col("deviation")).to_numpy()

    def loss(line: Floats) -> tuple[float, Floats]:
        odds, change = inputs @ line, line - UNCHANGED
        value = np.logaddexp(0, odds).sum() - labels @ odds + change @ change
        return float(value), (expit(odds) - labels) @ inputs + 2 * change

    bounds = [(None, None), (None, None), (LEAST_SLOPE, None)]
    intercept, level, slope = minimize(loss, UNCHANGED, jac=True, bounds=bounds).x.round(4)
    figures = measure(table, table["sum"].to_numpy(), instances)
    return Blend(
        weights=dict(weights), intercept=intercept, level=level, slope=slope, held_out=figures
    )
