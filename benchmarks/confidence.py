"""Whether the default's confidence means the same in every sentence, on data that it never saw.

Run `python benchmarks/confidence.py RUN`, with a finished run's folder such as results/ls07.
"""

import sys
from pathlib import Path

import polars as pl

from lexsubcon.config import load_config
from lexsubcon.io import tables
from lexsubcon.substitution.confidence import log_odds
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training.ranker_fitting import label
from lexsubcon.substitution.wording.presenting import DEFAULT_TOP


def main(run: str = "results/ls07") -> None:
    config = load_config({})
    instances, ranking, candidates = (
        tables.read(Path(run, f"{name}.parquet")) for name in ("instances", "ranking", "candidates")
    )
    features = {
        n: tables.read(Path(run, f"features/{n}.parquet")) for n in config.rating_features()
    }
    odds = log_odds(candidates, features, config.blend())
    rated = odds.select(*KEYS, confidence=1 / (1 + (-pl.col("odds")).exp()))
    shown = ranking.filter(pl.col("rank") <= DEFAULT_TOP).join(rated, on=KEYS)
    shown = shown.with_columns(label(shown, instances)["label"])
    bands = shown.group_by(band=(pl.col("confidence") * 5).floor() / 5).agg(
        pl.len(), pl.col("confidence", "label").mean(), given=(pl.col("label") > 0).mean()
    )
    print("| from | substitutes | mean confidence | mean share of the top vote | given by anyone |")
    for band, count, confidence, share, given in bands.sort("confidence").iter_rows():
        print(f"| {band:.1f} | {count:,} | {confidence:.2f} | {share:.2f} | {given:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
