"""A benchmark's files -> the instances that have gold answers."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from lexsubcon.datasets.manifest import Split
from lexsubcon.datasets.splits import read_split, subset
from lexsubcon.stages.job import Job

SCHEMA = pl.Schema(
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


def run(job: Job) -> None:
    rows = read_splits(job.settings)
    kept = subset((row["instance"] for row in rows), job.settings["limit"])
    job.write(pl.DataFrame([row for row in rows if row["instance"] in kept], schema=SCHEMA))


def read_splits(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    splits = map(Split.model_validate, settings["splits"])
    return [row for split in splits for row in read_split(split, settings["encoding"])]
