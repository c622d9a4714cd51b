"""Chooses a target's candidates from its pool (section 4 of the paper)."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.instances import Instance
from lexsubcon.lexicon.inflection import inflect

# `candidate` is the lemma that is submitted; `word` is its form that fits the sentence.
SCHEMA = pl.Schema(
    {"instance": pl.String, "candidate": pl.String, "word": pl.String, "source": pl.String}
)


def choose_candidates(
    instances: Sequence[Instance], pool: pl.DataFrame, *, count: int
) -> pl.DataFrame:
    """All of WordNet's words, even beyond `count`, filled up to it with the best proposals.

    An instance that has given candidates gets those alone.
    """
    pooled = dict(pool.select("instance", "words").iter_rows())
    rows = []
    for instance in instances:
        related = [word for word in pooled[instance.id] if word["source"] != "mixup"]
        proposed = [word for word in pooled[instance.id] if word["source"] == "mixup"]
        chosen = related + proposed[: max(0, count - len(related))]
        if instance.given:
            chosen = [word for word in pooled[instance.id] if word["lemma"] in instance.given]
        rows += [
            (instance.id, word["lemma"], inflect(word["lemma"], instance.tag), word["source"])
            for word in chosen
        ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")
