"""One feature's score for each candidate."""

from typing import Any

import polars as pl

from lexsubcon.substitution.features.items import make_items
from lexsubcon.workflow.job import Function, Job, with_params

INSTANCES_PER_CHUNK = 32


def feature(job: Job, *, score: Function, window: int | None, **options: Any) -> None:
    """Each item gets its own rows of every input table that has a column `instance`."""
    scored = with_params(score, options)
    tables = {name: job.table(name) for name in job.inputs if _is_by_instance(job, name)}
    parts = [
        scored(make_items(chunk, tables), job.toolkit)
        for chunk in job.instance_chunks(window, INSTANCES_PER_CHUNK)
    ]
    # An empty shard still needs the feature's columns.
    job.write(pl.concat(parts or [scored([], job.toolkit)]))


def _is_by_instance(job: Job, name: str) -> bool:
    path = job.path(name)
    if name == "instances" or path.suffix != ".parquet":
        return False
    return "instance" in pl.scan_parquet(path, glob=False).collect_schema()
