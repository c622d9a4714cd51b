"""One similarity method's paired gain over `default`, in the three languages other than English.

python benchmarks/similarity_gain.py results/cosimlex/scores.parquet default+xlmr
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from lexsubcon.config.similarity_methods import DEFAULT
from lexsubcon.io import tables
from lexsubcon.metrics.bootstrap import SEED, interval
from lexsubcon.metrics.similarity import RESAMPLES, SUBTASKS


def main(scores: Path, method: str) -> None:
    rows = tables.read(scores).filter(pl.col("language") != "en")
    new, old, rated = (rows[name].to_numpy().reshape(-1, 2) for name in (method, DEFAULT, "rating"))
    draws = np.random.default_rng(SEED).integers(len(rated), size=(RESAMPLES, len(rated)))
    for name, subtask in SUBTASKS.items():
        gain = subtask(new, rated) - subtask(old, rated)
        low, high = interval(subtask(new[draws], rated[draws]) - subtask(old[draws], rated[draws]))
        print(f"{name}, {len(rated)} pairs: {gain:+.4f} ({low:+.4f} to {high:+.4f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
