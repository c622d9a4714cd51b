"""Instances -> pool."""

from importlib import import_module

import polars as pl

from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job

INSTANCES_PER_CHUNK = 128


def run(job: Job) -> None:
    build_pool = import_module(job.settings["module"]).build_pool
    parts = [
        build_pool(chunk, job.toolkit, **job.settings["options"])
        for chunk in chunks(job.instances(), INSTANCES_PER_CHUNK, job.label)
    ]
    job.write(pl.concat(parts))
