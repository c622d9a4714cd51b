"""The weighted sum of the features (equation 8)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.substitution.suggestions import Ranked

KEYS = ["instance", "candidate"]
PRUNING_COLUMNS = ["kept", "given", "in_paper", "prune_score", "clues"]
UNASKED = "score_if_not_given"  # a column of some features' tables
SMALLEST_DEVIATION = 1e-9


def rank(
    candidates: pl.DataFrame,
    features: Mapping[str, pl.DataFrame],
    weights: Mapping[str, float],
    standardise: bool = False,
) -> pl.DataFrame:
    """The candidates with each feature's term, `score` and `rank`.

    Ties keep the candidates' order, in which a word of a commoner sense comes first.
    An instance that has given candidates gets those alone.
    """
    table, ranked = candidates.drop(PRUNING_COLUMNS, strict=False), is_ranked(candidates)
    for name, feature in features.items():
        aligned = in_order_of(candidates, feature)
        scores = aligned["score"]
        if not scores.filter(ranked).is_finite().all(ignore_nulls=False):
            raise LexSubConError(f"the feature {name} lacks a finite score for some candidates")
        if standardise:
            scores = standardised(candidates, aligned)
        table = table.with_columns(scores.alias(name))
    table = table.filter(ranked)
    total = pl.sum_horizontal(weights[name] * pl.col(name) for name in sorted(features))
    first_row = pl.col("row").min().over("instance")
    return (
        table.with_columns(score=total)
        .with_row_index("row")
        .sort(first_row, "score", "row", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("instance"))
        .drop("row")
    )


def by_instance(ranking: pl.DataFrame, weights: Mapping[str, float]) -> dict[str, list[Ranked]]:
    def ranked(row: Mapping[str, Any]) -> Ranked:
        shares = {name: weight * row[name] for name, weight in weights.items() if weight}
        return Ranked(row["candidate"], row["score"], shares)

    return {name: list(map(ranked, rows)) for name, rows in rows_by_instance(ranking).items()}


def in_tie_order(ranking: pl.DataFrame, candidates: pl.DataFrame) -> pl.DataFrame:
    """The ranking's rows in the candidates' order, for ranking them again with other weights."""
    return candidates.select(KEYS).join(ranking, on=KEYS, maintain_order="left")


def is_ranked(candidates: pl.DataFrame) -> pl.Series:
    """False for the proposals of an instance that has given candidates: they only set the scale."""
    if "given" not in candidates:
        return pl.repeat(True, len(candidates), eager=True)
    given = pl.col("given")
    return candidates.select(given | ~given.any().over("instance")).to_series()


def in_order_of(candidates: pl.DataFrame, feature: pl.DataFrame) -> pl.DataFrame:
    """A feature's row for each candidate."""
    if all(feature[key].equals(candidates[key]) for key in KEYS):
        return feature
    return candidates[KEYS].join(feature, KEYS, how="left", validate="1:1", maintain_order="left")


def standardised(candidates: pl.DataFrame, aligned: pl.DataFrame) -> pl.Series:
    mean, deviation = moments(candidates, aligned)
    return pl.Series((aligned["score"].to_numpy() - mean) / deviation, nan_to_null=True)


def moments(candidates: pl.DataFrame, aligned: pl.DataFrame) -> tuple[Floats, Floats]:
    """For each candidate, a feature's mean and deviation in its instance, or 1 if all are alike.

    Only the pool's own best count, so that given words don't affect each other. An outside feature
    scores the given words alone, and is scaled by those.
    """
    values = aligned[UNASKED if UNASKED in aligned else "score"].cast(pl.Float64).to_numpy()
    groups = candidates["instance"].rank("dense").to_numpy().astype(np.intp) - 1
    counted = ~np.isnan(values)
    if "kept" in candidates:
        counted &= candidates["kept"].to_numpy() | (np.bincount(groups, ~counted) > 0)[groups]

    def mean_of(each: Floats) -> Floats:
        sums = np.bincount(groups, np.where(counted, each, 0))
        means: Floats = (sums / np.maximum(np.bincount(groups, counted), 1))[groups]
        return means

    mean = mean_of(values)
    deviation = np.sqrt(mean_of((values - mean) ** 2))
    return mean, np.where(deviation > SMALLEST_DEVIATION, deviation, 1)
