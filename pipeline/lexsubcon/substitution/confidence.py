"""The log-odds that a candidate is gold, from `learned` and any trained features beside it."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.config.adapters import Blend
from lexsubcon.substitution.ranking import KEYS, in_order_of, moments, standardised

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
    aligned = {name: in_order_of(candidates, features[name]) for name in weights}
    highest = max(map(abs, weights.values()))
    parts = [w / highest * standardised(candidates, aligned[name]) for name, w in weights.items()]
    level, deviation = moments(candidates, aligned["learned"])
    return candidates[KEYS].with_columns(sum=sum(parts), level=level, deviation=deviation)
