"""The shape that all features share: `score(items, toolkit, **settings)` returns a score table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.substitution.ranking import UNASKED


@dataclass(frozen=True)
class Item:
    instance: Instance
    # The instance once for each candidate, with that candidate as its target.
    substitutions: Sequence[Instance]
    # This instance's rows in the candidates, and in each table that the feature declares.
    tables: Mapping[str, Sequence[Mapping[str, Any]]]
    # Those tables, whole and with their clues, for all the items that are scored together.
    frames: Mapping[str, pl.DataFrame] = field(default_factory=dict)


def make_items(instances: Sequence[Instance], tables: Mapping[str, pl.DataFrame]) -> list[Item]:
    wanted = pl.col("instance").is_in([instance.id for instance in instances])
    tables = {name: table.filter(wanted) for name, table in tables.items()}
    # There are too many clues to make each a Python object.
    rows = {name: rows_by_instance(t.drop("clues", strict=False)) for name, t in tables.items()}
    return [
        Item(
            instance,
            [
                instance.substituted(row["candidate"], row["word"])
                for row in rows["candidates"].get(instance.id, ())
            ],
            {name: own.get(instance.id, ()) for name, own in rows.items()},
            tables,
        )
        for instance in instances
    ]


def contenders_table(items: Sequence[Item], found: Iterable[tuple[Floats, Floats]]) -> pl.DataFrame:
    """For a feature that reads only the best proposals, and any given words.

    Each item has its scores, and those that it would have had without given words. The latter set
    the scale, so that given words don't affect each other.
    """
    scores, unasked = np.hstack([np.empty((2, 0)), *map(np.stack, found)])
    return score_table(items, list(scores), **{UNASKED: pl.Series(unasked)})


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
