"""The cached tables behind results/coinco/ranker.json."""

from pathlib import Path

import polars as pl

from lexsubcon import tables
from lexsubcon.config import load_config
from lexsubcon.planning.plan import Plan

TARGET = "results/coinco/ranker.json"


def read_training_table(name: str) -> pl.DataFrame:
    """`instances`, `pool`, `candidates` (pruned out of fold) or `validation`."""
    steps = Plan(load_config({})).job(TARGET)[0].inputs
    step = {**steps["candidates"].inputs, **steps}[name]
    paths = [Path(path) for path in step.paths() if path.endswith(".parquet")]
    if not all(path.exists() for path in paths):
        raise SystemExit(f"make {TARGET} first")
    return pl.concat(map(tables.read, paths))
