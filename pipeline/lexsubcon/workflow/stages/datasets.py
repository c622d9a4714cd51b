"""A dataset's files as a table of instances, and the candidates that are given with them."""

import re
from collections import defaultdict

import polars as pl

from lexsubcon.benchmark.datasets.splits import read_split, subset
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.manifest import Split
from lexsubcon.metrics.gap import is_single
from lexsubcon.workflow.job import Job

# bar.n.v is a mistagged sentence of bar.n, and shares its list.
SECOND_TAG = re.compile(r"(?<=\.[nvajr])\.[nvajr]\Z", re.IGNORECASE)


def instances(job: Job, *, splits: list[Split], encoding: str, limit: int | None) -> None:
    rows = [row for split in splits for row in read_split(split, encoding)]
    kept = subset((row["instance"] for row in rows), limit)
    job.write(pl.DataFrame([row for row in rows if row["instance"] in kept], schema=INSTANCES))


def gold_candidates(job: Job) -> None:
    """An item's are the single-word gold substitutes of its lemma and part of speech."""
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
