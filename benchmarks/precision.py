"""What int8 costs in accuracy, on one fold of CoInCo dev's lemmas, and with fold 0 on LS07 trial.

Make results/coinco/ranker.json, then run `python benchmarks/precision.py FOLD`. One ranker,
trained on the other folds, ranks the same items in both precisions.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.config import load_config
from lexsubcon.config.ranker import RankerFile
from lexsubcon.core.schemas import as_instances
from lexsubcon.io.manifest import read_manifest
from lexsubcon.substitution.method import rank_instances
from lexsubcon.substitution.ranker.applying import pool_rows, pruner_inputs, scorer_inputs
from lexsubcon.substitution.training import ranker_fitting
from lexsubcon.substitution.training.ranker_fitting import fit_trees
from training_tables import read_training_table

BATCH = 64


def train_without(fold: int, path: Path) -> pl.DataFrame:
    """Writes the ranker, and returns the instances that it has not seen."""
    instances, candidates = map(read_training_table, ("instances", "candidates"))
    pool = pool_rows(read_training_table("pool"))

    def fit(rows: pl.DataFrame, inputs: pl.DataFrame, settings: dict[str, object]) -> str:
        labelled = ranker_fitting.label(rows, instances)
        seen = labelled["fold"] != fold
        return fit_trees(inputs.filter(seen), labelled["label"].filter(seen), settings).text

    inputs = scorer_inputs(pruner_inputs(candidates), read_training_table("validation"))
    replace(
        RankerFile.read(load_config({}).ranker_file),
        pruner=fit(pool, pruner_inputs(pool), ranker_fitting.PRUNER),
        scorer=fit(candidates, inputs, ranker_fitting.SCORER),
    ).write(path)
    unseen = ranker_fitting.label(candidates, instances).filter(fold=fold)
    return instances.join(unseen, on="instance", how="semi")


def main(ranker: Path, fold: int = 0) -> None:
    ls07 = read_manifest().datasets["ls07"]
    splits = {f"CoInCo dev, fold {fold}": train_without(fold, ranker)}
    if fold == 0:
        splits["LS07 trial"] = pl.DataFrame(read_split(ls07.splits["trial"], ls07.encoding))
    for precision in ("fast", "full"):
        config = load_config(
            {"precision": precision, "features": ["learned"], "ranker": str(ranker)}
        )
        toolkit = open_toolkit(config)
        for name, table in splits.items():
            batches = map(as_instances, table.iter_slices(BATCH))
            ranking = pl.concat(rank_instances(batch, toolkit, config) for batch in batches)
            metrics = ranker_fitting.measure(ranking, ranking["score"].to_numpy(), table)
            print(toolkit.precision, name, len(table), metrics, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "ranker.json"), *map(int, sys.argv[1:]))
