"""The log-odds that a candidate is gold, from `learned` and any trained features beside it."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.config.adapters import Blend
from lexsubcon.substitution.ranking import KEYS, deviation_of, mean_of, standardised

RANKER_ALONE = Blend(weights={"learned": 1}, intercept=0, level=1, slope=1)


def log_odds(
    candidates: pl.DataFrame, features: Mapping[str, pl.DataFrame], blend: Blend | None
) -> pl.DataFrame | None:
    """Each candidate's `odds`, and its item's `spread`: what one unit of the sum is worth."""
    if "learned" not in features:
        return None
    blend = blend or RANKER_ALONE
    table = terms(candidates, features, blend.weights)
    spread = blend.slope * pl.col("deviation")
    odds = blend.intercept + blend.level * pl.col("level") + spread * pl.col("sum")
    return table.select(*KEYS, odds=odds, spread=spread)


def terms(
    candidates: pl.DataFrame, features: Mapping[str, pl.DataFrame], weights: Mapping[str, float]
) -> pl.DataFrame:
    """The standardised `sum`, whose highest weight is 1, and the scale of `learned` in its item."""
    table = candidates.select(*KEYS, "kept")
    for name in weights:
        scores = features[name].select(*KEYS, pl.col("score").alias(name))
        table = table.join(scores, on=KEYS, maintain_order="left")
    highest, own = max(map(abs, weights.values())), pl.col("learned").filter("kept")
    parts = (weight / highest * standardised(name, True) for name, weight in weights.items())
    return table.select(
        *KEYS,
        sum=pl.sum_horizontal(parts),
        level=mean_of(own).over("instance"),
        deviation=deviation_of(own),
    )
