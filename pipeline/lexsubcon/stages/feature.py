"""Candidates -> one feature's scores."""

from importlib import import_module

import polars as pl

from lexsubcon.features.base import Item
from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job
from lexsubcon.tables import rows_by_instance

INSTANCES_PER_CHUNK = 32


def run(job: Job) -> None:
    feature = import_module(job.settings["module"])
    candidates = rows_by_instance(job.table("candidates"))
    declared = {name: rows_by_instance(job.table(name)) for name in job.settings["tables"]}
    parts = []
    for chunk in chunks(job.instances(), INSTANCES_PER_CHUNK, job.label):
        items = [
            Item(
                instance,
                [
                    instance.substituted(row["candidate"], row["word"])
                    for row in candidates.get(instance.id, ())
                ],
                {name: rows.get(instance.id, ()) for name, rows in declared.items()},
            )
            for instance in chunk
        ]
        parts.append(feature.score(items, job.toolkit, **job.settings["options"]))
    # An empty shard still needs the feature's columns.
    job.write(pl.concat(parts or [feature.score([], job.toolkit, **job.settings["options"])]))
