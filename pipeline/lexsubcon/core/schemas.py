"""The tables of instances and of their pools, which most stages read."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from lexsubcon.core.instances import Instance

OFFERED_PROPOSALS = 15
INSTANCES = pl.Schema(
    {
        "instance": pl.String(),
        "key": pl.String(),
        "text": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "lemma": pl.String(),
        "pos": pl.String(),
        "tag": pl.String(),
        "gold": pl.List(pl.Struct({"substitute": pl.String, "count": pl.Int64})),
    }
)
POOL = pl.Schema(
    {
        "instance": pl.String(),
        "senses": pl.List(pl.Struct({"synset": pl.String, "probability": pl.Float64})),
        "words": pl.List(
            pl.Struct({"lemma": pl.String, "source": pl.String, "log_probability": pl.Float64})
        ),
    }
)


def as_instances(table: pl.DataFrame) -> list[Instance]:
    fields = ("instance", "text", "start", "end", "lemma", "pos", "tag")
    return [
        replace(
            Instance(*(row[name] for name in fields)),
            given=tuple(row.get("given", ())),
            offered=tuple(row.get("offered", ())),
        )
        for row in table.iter_rows(named=True)
    ]


def best_lemmas(pool: pl.DataFrame, count: int) -> dict[str, list[str]]:
    """By instance, from a pool that has its best words first."""
    rows = pool["instance", "words"].iter_rows()
    return {name: [word["lemma"] for word in words[:count]] for name, words in rows}


def with_proposals(instances: Sequence[Instance], pool: pl.DataFrame) -> list[Instance]:
    """So that this pool's best words join another pool, and are never pruned."""
    best = best_lemmas(pool, OFFERED_PROPOSALS)
    return [replace(e, offered=tuple(dict.fromkeys([*e.offered, *best[e.id]]))) for e in instances]
