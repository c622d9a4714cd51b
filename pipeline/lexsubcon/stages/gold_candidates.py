"""Instances -> the same, each with the candidates that the ranking task gives it.

Those are the single-word gold substitutes of its lemma and part of speech, in every split.
"""

import re
from collections import defaultdict

import polars as pl

from lexsubcon.metrics.gap import is_single
from lexsubcon.stages.job import Job

# bar.n.v is a mistagged sentence of bar.n, and shares its list.
SECOND_TAG = re.compile(r"(?<=\.[nvajr])\.[nvajr]\Z", re.IGNORECASE)


def run(job: Job) -> None:
    pooled: dict[str, set[str]] = defaultdict(set)
    for key, gold in job.table("whole").select("key", "gold").iter_rows():
        words = (entry["substitute"] for entry in gold or ())
        pooled[SECOND_TAG.sub("", key)].update(filter(is_single, words))
    table = job.table("instances")
    lists = [sorted(pooled[SECOND_TAG.sub("", key)]) for key in table["key"]]
    typed = pl.Series(lists, dtype=pl.List(pl.String))
    job.write(
        table.with_columns(given=typed.list.eval(pl.element().str.to_lowercase()), typed=typed)
    )
