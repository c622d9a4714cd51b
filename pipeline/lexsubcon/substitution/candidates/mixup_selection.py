"""Chooses a target's candidates from its pool (section 4 of the paper)."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.toolkit import Toolkit

# `candidate` is the lemma that is submitted; `word` is its form that fits the sentence.
SCHEMA = pl.Schema(
    {"instance": pl.String, "candidate": pl.String, "word": pl.String, "source": pl.String}
)


def choose_candidates(
    instances: Sequence[Instance], pool: pl.DataFrame, toolkit: Toolkit, *, count: int
) -> pl.DataFrame:
    """All of WordNet's words, even beyond `count`, filled up to it with the best proposals.

    An instance that has given candidates gets those alone. Offered ones come on top.
    """
    pooled = dict(pool.select("instance", "words").iter_rows())
    rows = []
    for instance in instances:
        words = pooled[instance.id]
        related = [word for word in words if word["source"] not in ("mixup", "given")]
        proposed = [word for word in words if word["source"] == "mixup"]
        own = [] if instance.given else related + proposed[: max(0, count - len(related))]
        wanted = {*(word["lemma"] for word in own), *instance.listed}
        rows += [
            (instance.id, word["lemma"], inflect(word["lemma"], instance.tag), word["source"])
            for word in words
            if word["lemma"] in wanted
        ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")
