"""The learned score: the ranker's log-odds, from the pool's clues and the slot scores."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table
from lexsubcon.substitution.ranker.applying import Ranker, scorer_inputs


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    if not items:
        return score_table(items, [])
    clues = pl.DataFrame([row["clues"] for item in items for row in item.tables["candidates"]])
    slot = pl.DataFrame([row for item in items for row in item.tables["validation"]])
    scores = toolkit.file("ranker", Ranker).scorer.log_odds(scorer_inputs(clues, slot))
    return score_table(items, scores.tolist())
