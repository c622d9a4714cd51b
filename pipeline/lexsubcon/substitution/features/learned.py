"""The learned score: the ranker's log-odds, from the pool's clues and the slot scores."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table
from lexsubcon.substitution.ranker.applying import Ranker, scorer_inputs
from lexsubcon.substitution.ranking import KEYS


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    if not items:
        return score_table(items, [])
    frames = items[0].frames
    clues, slot = frames["candidates"]["clues"].struct.unnest(), frames["validation"]
    scores = toolkit.file("ranker", Ranker).scorer.log_odds(scorer_inputs(clues, slot))
    return slot.select(KEYS).with_columns(score=scores)
