"""A similarity dataset's files -> its rated pairs, in every language asked for."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from lexsubcon.datasets.cosimlex import read_cosimlex
from lexsubcon.datasets.download import fetch
from lexsubcon.datasets.manifest import DataFile
from lexsubcon.datasets.splits import subset
from lexsubcon.similarity.pair_table import as_table
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    job.write(read_source(job.settings))


def read_source(settings: Mapping[str, Any]) -> pl.DataFrame:
    parts = []
    for language, file in settings["files"]:
        rated = read_cosimlex(fetch(DataFile(**file), read_cosimlex))
        kept = subset(map(str, range(len(rated))), settings["limit"])
        parts.append(as_table(language, rated).filter(pl.col("pair").is_in(list(map(int, kept)))))
    return pl.concat(parts)
