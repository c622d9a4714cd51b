"""LexSubCon as published, from the tables of a run that may have more candidates and features."""

from collections.abc import Mapping

import polars as pl

from lexsubcon.substitution.ranking import in_order_of, rank


def rank_as_the_paper(
    candidates: pl.DataFrame,
    features: Mapping[str, pl.DataFrame],
    weights: Mapping[str, float],
    proposal_scale: str,
) -> pl.DataFrame:
    """Its proposal score is a softmax over its own candidates, whatever the run's is."""
    own = candidates.filter("in_paper")
    share = pl.col("score").exp() if proposal_scale == "log" else pl.col("score")
    softmax = (share / share.sum().over("instance")).fill_nan(0)
    proposal = in_order_of(own, features["proposal"]).with_columns(score=softmax)
    return rank(own, {name: features[name] for name in weights} | {"proposal": proposal}, weights)
