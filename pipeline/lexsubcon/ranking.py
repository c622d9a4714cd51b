"""The weighted sum of the features (equation 8)."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.errors import LexSubConError

KEYS = ["instance", "candidate"]


def rank(
    candidates: pl.DataFrame, features: Mapping[str, pl.DataFrame], weights: Mapping[str, float]
) -> pl.DataFrame:
    """The candidates with each feature's score, `score` and `rank`. Ties go alphabetically."""
    table = candidates
    for name, feature in features.items():
        scores = feature.select(*KEYS, pl.col("score").alias(name))
        table = table.join(scores, on=KEYS, how="left", validate="1:1", maintain_order="left")
        if not table[name].is_finite().all(ignore_nulls=False):
            raise LexSubConError(f"the feature {name} lacks a finite score for some candidates")
    total = pl.sum_horizontal(weights[name] * pl.col(name) for name in sorted(features))
    first_row = pl.col("row").min().over("instance")
    return (
        table.with_columns(score=total)
        .with_row_index("row")
        .sort(first_row, "score", "candidate", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("instance"))
        .drop("row")
    )
