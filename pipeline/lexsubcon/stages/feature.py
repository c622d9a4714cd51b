"""Candidates -> one feature's scores."""

from importlib import import_module

import polars as pl

from lexsubcon.features.base import make_items
from lexsubcon.stages.job import Job

INSTANCES_PER_CHUNK = 32


def run(job: Job) -> None:
    feature = import_module(job.settings["module"])
    tables = {name: job.table(name) for name in ("candidates", *job.settings["tables"])}
    parts = [
        feature.score(make_items(chunk, tables), job.toolkit, **job.settings["options"])
        for chunk in job.instance_chunks(INSTANCES_PER_CHUNK)
    ]
    # An empty shard still needs the feature's columns.
    job.write(pl.concat(parts or [feature.score([], job.toolkit, **job.settings["options"])]))
