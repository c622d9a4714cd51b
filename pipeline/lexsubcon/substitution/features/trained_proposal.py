"""The trained proposal score: the proposer's log-probability, which the pool has noted."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    return score_table(items, [each for item in items for each in noted_scores(item)])


def noted_scores(item: Item) -> list[float]:
    """One for each candidate, or none if the proposer did not run."""
    (pool,) = item.tables.get("pool", [{}])
    if "trained_proposal" not in pool:
        return []
    lemmas = (word["lemma"] for word in pool["words"])
    known = dict(zip(lemmas, pool["trained_proposal"], strict=True))
    return [known[each.lemma] for each in item.substitutions]
