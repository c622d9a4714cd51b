"""Rated pairs -> the measures of one source, such as a transformer or a vector file."""

from importlib import import_module

import polars as pl

from lexsubcon.similarity.pair_table import KEYS, as_pairs
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    measure = import_module(job.settings["module"]).measure
    parts = []
    for language in job.settings["languages"]:
        table = job.table("pairs").filter(language=language)
        columns = measure(as_pairs(table), language, job.toolkit, **job.settings["options"])
        parts.append(table.select(KEYS).hstack(pl.DataFrame(columns).cast(pl.Float64)))
    job.write(pl.concat(parts))
