"""How much room a target leaves for any substitute. Little room lowers all their log-odds alike.

The ranker learned from annotators, who gave words for every target, however loosely they fitted.
"""

import polars as pl

from lexsubcon.substitution.ranking import in_order_of, moments

# Each measure's usual value, and its worth in log-odds: see benchmarks/fit_weights.py.
USUAL = {"closeness": 0.42, "commonness": 0.0}
WORTH = {"closeness": 8.0, "commonness": -0.7}
COMMON_ZIPF = 4.5  # past it, a target is more and more often part of a set phrase


def measures(candidates: pl.DataFrame, slot_scores: pl.DataFrame) -> pl.DataFrame:
    """For each candidate: its item's mean slot score, and how common the target is."""
    mean, _ = moments(candidates, in_order_of(candidates, slot_scores))
    zipf = candidates["clues"].struct["target_zipf"].cast(pl.Float64)
    return pl.DataFrame({"closeness": mean, "commonness": (zipf - COMMON_ZIPF).clip(0)})


def leeway(candidates: pl.DataFrame, slot_scores: pl.DataFrame | None) -> pl.Series:
    """For each candidate's log-odds: 0 or less, as a roomy target's near misses fit no better."""
    if slot_scores is None:
        return pl.zeros(len(candidates), eager=True)
    terms = (WORTH[name] * (pl.col(name) - USUAL[name]) for name in WORTH)
    room = measures(candidates, slot_scores).select(pl.sum_horizontal(terms)).to_series()
    return room.clip(upper_bound=0)
