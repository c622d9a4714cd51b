"""The paper's method in both precisions, on a seeded subset of LS07 trial: speed and accuracy.

Make results/ls07/metrics.json with a preset, for its fine-tuned encoder. Then run
`python benchmarks/paper_precision.py PRESET ITEMS`. Loading the models is not timed.
"""

import sys
import time
from pathlib import Path

import polars as pl

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.benchmark.datasets.splits import read_split, subset
from lexsubcon.config import load_config
from lexsubcon.config.library import find_encoder
from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import as_instances
from lexsubcon.io.manifest import read_manifest
from lexsubcon.substitution.method import rank_instances
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training.ranker_fitting import measure

WARM_UP = Instance("0", "The sleet fell.", 4, 9, "sleet", "n", "NN", given=("snow",))


def timed_ranking(preset: str, precision: str, items: pl.DataFrame) -> tuple[pl.DataFrame, float]:
    config = load_config({"preset": preset, "precision": precision})
    toolkit = open_toolkit(config, find_encoder(Path("results/ls07")))
    rank_instances([WARM_UP], toolkit, config)
    started = time.perf_counter()
    ranking = rank_instances(as_instances(items), toolkit, config)
    seconds = (time.perf_counter() - started) / len(items)
    metrics = measure(ranking, ranking["score"].to_numpy(), items)
    print(f"{toolkit.precision}: {seconds:.2f} s a target", metrics, flush=True)
    return ranking, seconds


def main(preset: str, limit: int) -> None:
    ls07 = read_manifest().datasets["ls07"]
    trial = pl.DataFrame(read_split(ls07.splits["trial"], ls07.encoding))
    items = trial.filter(pl.col("instance").is_in(subset(trial["instance"], limit)))
    (fast, quick), (full, slow) = (timed_ranking(preset, each, items) for each in ("fast", "full"))
    both = fast.join(full, on=KEYS)
    same = len(both.filter(rank=1, rank_right=1))
    within = both.group_by("instance").agg(r=pl.corr("score", "score_right"))["r"].mean()
    print(f"fast is {slow / quick:.1f} times as fast, with the same first answer for {same} of")
    print(f"{len(items)} items. Within an item, the scores correlate at {within:.4f}.")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
