"""Chooses a target's candidates from its pool (section 4 of the paper)."""

import math
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.toolkit import Toolkit

# `candidate` is the lemma that is submitted; `word` is its form that fits the sentence.
# `in_paper` is false for a word that is only there because another source offered it.
SCHEMA = pl.Schema(
    dict.fromkeys(("instance", "candidate", "word", "source"), pl.String())
    | {"in_paper": pl.Boolean()}
)


def choose_candidates(
    instances: Sequence[Instance],
    pool: pl.DataFrame,
    toolkit: Toolkit,
    *,
    count: int,
    most_related: int | None = None,
    least_proposed: int = 0,
) -> pl.DataFrame:
    """WordNet's words, filled up to `count` with the masked LM's best, in the pool's order.

    Of WordNet's words, the `most_related` that the masked LM finds likeliest stay. However many
    those are, `least_proposed` of its own words join them.
    An instance that has given candidates gets those alone. Offered ones come on top.
    """
    pooled = dict(pool.select("instance", "words").iter_rows())
    rows = []
    for instance in instances:
        words = pooled[instance.id]
        related = [word for word in words if word["source"] not in ("mixup", "given")]
        related = sorted(related, key=_surprise)[:most_related]
        proposed = [word for word in words if word["source"] == "mixup"]
        added = max(least_proposed, count - len(related))
        own = [] if instance.given else related + proposed[:added]
        papers = {*(word["lemma"] for word in own), *instance.given}
        rows += [
            (instance.id, lemma, inflect(lemma, instance.tag), source, lemma in papers)
            for lemma, source in map(itemgetter("lemma", "source"), words)
            if lemma in papers or lemma in instance.listed
        ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def _surprise(word: Mapping[str, Any]) -> float:
    """A word that is outside the vocabulary comes last."""
    return math.inf if word["log_probability"] is None else -float(word["log_probability"])
