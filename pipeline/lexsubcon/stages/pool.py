"""Instances -> pool."""

from importlib import import_module

import polars as pl

from lexsubcon.stages.job import Job

INSTANCES_PER_CHUNK = 128


def run(job: Job) -> None:
    build_pool = import_module(job.settings["module"]).build_pool
    parts = [
        build_pool(chunk, job.toolkit, **job.settings["options"])
        for chunk in job.instance_chunks(INSTANCES_PER_CHUNK)
    ]
    job.write(pl.concat(parts))
