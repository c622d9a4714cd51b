"""The shape that all features share: `score(items, toolkit, **settings)` returns a score table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.io.tables import rows_by_instance


@dataclass(frozen=True)
class Item:
    instance: Instance
    # The instance once for each candidate, with that candidate as its target.
    substitutions: Sequence[Instance]
    # This instance's rows in the candidates, and in each table that the feature declares.
    tables: Mapping[str, Sequence[Mapping[str, Any]]]


def make_items(instances: Sequence[Instance], tables: Mapping[str, pl.DataFrame]) -> list[Item]:
    wanted = pl.col("instance").is_in([instance.id for instance in instances])
    rows = {name: rows_by_instance(table.filter(wanted)) for name, table in tables.items()}
    return [
        Item(
            instance,
            [
                instance.substituted(row["candidate"], row["word"])
                for row in rows["candidates"].get(instance.id, ())
            ],
            {name: own.get(instance.id, ()) for name, own in rows.items()},
        )
        for instance in instances
    ]


def score_table(
    items: Sequence[Item], scores: Sequence[float], **details: pl.Series
) -> pl.DataFrame:
    """`scores` and each detail column have one value per substitution, in the items' order."""
    substitutions = [each for item in items for each in item.substitutions]
    return pl.DataFrame(
        {
            "instance": pl.Series([each.id for each in substitutions], dtype=pl.String),
            "candidate": pl.Series([each.lemma for each in substitutions], dtype=pl.String),
            "score": pl.Series(scores, dtype=pl.Float64),
            **details,
        }
    )
