"""The cached tables behind results/coinco/ranker.json."""

from pathlib import Path

import polars as pl

from lexsubcon.io import tables
from workflow_graph import planned

TARGET = "results/coinco/ranker.json"


def read_training_table(name: str) -> pl.DataFrame:
    """`instances`, `pool`, `candidates` (pruned out of fold) or `validation`."""
    rule = "train_pruner" if name == "candidates" else name
    step = next(each for each in planned("train_ranker", "coinco") if each.rule == rule)
    paths = list(map(Path, step.paths()))
    if not all(path.exists() for path in paths):
        raise SystemExit(f"make {TARGET} first")
    return pl.concat(map(tables.read, paths))
