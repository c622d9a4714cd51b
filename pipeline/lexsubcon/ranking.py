"""The weighted sum of the features (equation 8)."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.errors import LexSubConError

KEYS = ["instance", "candidate"]
PRUNING_COLUMNS = ["kept", "given", "prune_score", "clues"]
SMALLEST_DEVIATION = 1e-9


def rank(
    candidates: pl.DataFrame,
    features: Mapping[str, pl.DataFrame],
    weights: Mapping[str, float],
    standardise: bool = False,
) -> pl.DataFrame:
    """The candidates with each feature's term, `score` and `rank`. Ties go alphabetically.

    An instance that has given candidates gets those alone.
    """
    table = candidates
    for name, feature in features.items():
        scores = feature.select(*KEYS, pl.col("score").alias(name))
        table = table.join(scores, on=KEYS, how="left", validate="1:1", maintain_order="left")
        if not table[name].is_finite().all(ignore_nulls=False):
            raise LexSubConError(f"the feature {name} lacks a finite score for some candidates")
    if standardise:
        table = table.with_columns(_standardised(name, "kept" in table) for name in features)
    if "given" in table:
        table = table.filter(pl.col("given") | ~pl.col("given").any().over("instance"))
    table = table.drop(PRUNING_COLUMNS, strict=False)
    total = pl.sum_horizontal(weights[name] * pl.col(name) for name in sorted(features))
    first_row = pl.col("row").min().over("instance")
    return (
        table.with_columns(score=total)
        .with_row_index("row")
        .sort(first_row, "score", "candidate", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("instance"))
        .drop("row")
    )


def _standardised(name: str, pruned: bool) -> pl.Expr:
    """Only the pool's own best set the scale, so that given words don't affect each other."""
    reference = pl.col(name).filter("kept") if pruned else pl.col(name)
    mean, deviation = reference.mean().over("instance"), reference.std(ddof=0).over("instance")
    scale = pl.when(deviation > SMALLEST_DEVIATION).then(deviation).otherwise(1)
    return (pl.col(name) - mean) / scale
