"""Instances -> pool."""

import polars as pl

from lexsubcon.pool import SCHEMA, build_pool
from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job

INSTANCES_PER_CHUNK = 128


def run(job: Job) -> None:
    parts = [
        build_pool(chunk, job.toolkit, **job.settings["options"])
        for chunk in chunks(job.instances(), INSTANCES_PER_CHUNK, job.label)
    ]
    job.write(pl.concat([SCHEMA.to_frame(), *parts]))
