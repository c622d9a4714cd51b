"""The trained proposal score: the proposer's log-probability, which the pool has noted."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    scores: list[float] = []
    for item in items:
        (pool,) = item.tables["pool"]
        lemmas = (word["lemma"] for word in pool["words"])
        known = dict(zip(lemmas, pool["trained_proposal"], strict=True))
        scores += [known[each.lemma] for each in item.substitutions]
    return score_table(items, scores)
