"""The weighted sum of the features (equation 8)."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.core.errors import LexSubConError

KEYS = ["instance", "candidate"]
PRUNING_COLUMNS = ["kept", "given", "prune_score", "clues"]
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
    table, ranked = candidates, is_ranked(candidates)
    for name, feature in features.items():
        scores = feature.select(*KEYS, pl.col("score").alias(name))
        table = table.join(scores, on=KEYS, how="left", validate="1:1", maintain_order="left")
        if not table[name].filter(ranked).is_finite().all(ignore_nulls=False):
            raise LexSubConError(f"the feature {name} lacks a finite score for some candidates")
    if standardise:
        table = table.with_columns(standardised(name, "kept" in table) for name in features)
    table = table.filter(ranked).drop(PRUNING_COLUMNS, strict=False)
    total = pl.sum_horizontal(weights[name] * pl.col(name) for name in sorted(features))
    first_row = pl.col("row").min().over("instance")
    return (
        table.with_columns(score=total)
        .with_row_index("row")
        .sort(first_row, "score", "row", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("instance"))
        .drop("row")
    )


def in_tie_order(ranking: pl.DataFrame, candidates: pl.DataFrame) -> pl.DataFrame:
    """The ranking's rows in the candidates' order, for ranking them again with other weights."""
    return candidates.select(KEYS).join(ranking, on=KEYS, maintain_order="left")


def is_ranked(candidates: pl.DataFrame) -> pl.Series:
    """False for the proposals of an instance that has given candidates: they only set the scale."""
    if "given" not in candidates:
        return pl.repeat(True, len(candidates), eager=True)
    given = pl.col("given")
    return candidates.select(given | ~given.any().over("instance")).to_series()


def standardised(name: str, pruned: bool) -> pl.Expr:
    """Only the pool's own best set the scale, so that given words don't affect each other.

    An outside feature scores the given words alone, and is scaled by those.
    """
    reference = pl.col(name)
    if pruned:
        reference = reference.filter(pl.col("kept") | reference.is_null().any())
    return (pl.col(name) - mean_of(reference).over("instance")) * deviation_of(reference) ** -1


def deviation_of(values: pl.Expr) -> pl.Expr:
    """Within each instance, or 1 where they are all alike."""
    deviation = mean_of((values - mean_of(values)) ** 2).sqrt().over("instance")
    return pl.when(deviation > SMALLEST_DEVIATION).then(deviation).otherwise(1)


def mean_of(values: pl.Expr) -> pl.Expr:
    """Polars' own mean and quotient take shortcuts for one group, which change the last bit."""
    return values.drop_nulls().cast(pl.Float64).cum_sum().last() * values.count() ** -1.0
