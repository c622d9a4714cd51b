"""The cached tables behind results/coinco/ranker.json."""

from pathlib import Path

import polars as pl

from lexsubcon.io import tables
from lexsubcon.workflow.planning.steps import Step
from workflow_graph import planned


def read_training_table(name: str) -> pl.DataFrame:
    """`instances`, `pool`, `candidates` (pruned out of fold) or `validation`."""
    rule = "train_pruner" if name == "candidates" else name
    return read_step(next(each for each in planned("train_ranker", "coinco") if each.rule == rule))


def read_step(step: Step) -> pl.DataFrame:
    paths = list(map(Path, step.paths()))
    if not all(path.exists() for path in paths):
        raise SystemExit(f"{step.rule} has not run: make the targets that this script names")
    return pl.concat(map(tables.read, paths))
