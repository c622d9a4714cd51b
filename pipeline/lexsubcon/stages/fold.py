"""A table -> its rows in one fold of the training split, or those outside it."""

import polars as pl

from lexsubcon.learning.folds import lemma_folds
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    folds = lemma_folds(job.table("instances"), job.settings["folds"], "tuning")
    chosen = folds.filter((pl.col("fold") == job.settings["fold"]) == job.settings["inside"])
    job.write(job.table("rows").join(chosen, on="instance", how="semi", maintain_order="left"))
