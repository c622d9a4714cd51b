"""The shape that all features share: `score(items, toolkit, **settings)` returns a score table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexsubcon.instances import Instance


@dataclass(frozen=True)
class Item:
    instance: Instance
    # The instance once for each candidate, with that candidate as its target.
    substitutions: Sequence[Instance]
    # This instance's rows in each table that the feature declares.
    tables: Mapping[str, Sequence[Mapping[str, Any]]]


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
