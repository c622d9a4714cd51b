"""Whether the ranker should train on given candidates too, by GAP on LS07 trial.

Make results/coinco/ranker.json, then run `python benchmarks/given_candidates.py [ITEMS]`. A
target's given candidates are the single-word gold substitutes of all items with its lemma: in
CoInCo dev for training, and in the published list in LEXSUBCON_DATA for LS07.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.config import load_config
from lexsubcon.core.schemas import as_instances
from lexsubcon.io.manifest import read_manifest
from lexsubcon.metrics.summary import gold_from_rows, summarise, tally
from lexsubcon.substitution.method import compute_tables
from lexsubcon.substitution.ranker.applying import Ranker, pruner_inputs, scorer_inputs
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training import ranker_fitting
from lexsubcon.substitution.training.ranker_fitting import fit_trees
from training_tables import read_training_table

BATCH = 64
CONFIG = load_config({"features": ["learned"]})


def score_given(table: pl.DataFrame, lists: dict[str, list[str]]) -> tuple[pl.DataFrame, ...]:
    """The given candidates' rows, and what the scorer reads of them."""
    toolkit, rows, inputs = open_toolkit(CONFIG), [], []
    for batch in table.iter_slices(BATCH):
        instances = [
            replace(each, given=tuple(w for w in lists[key] if w.isalpha()))
            for each, key in zip(as_instances(batch), batch["key"], strict=True)
        ]
        made = compute_tables(instances, toolkit, CONFIG, ["validation"])
        given = made["candidates"]["given"]
        rows.append(made["candidates"].filter(given))
        inputs.append(scorer_inputs(pruner_inputs(rows[-1]), made["validation"].filter(given)))
    return pl.concat(rows), pl.concat(inputs)


def main(count: int = 600) -> None:
    ls07 = read_manifest().datasets["ls07"]
    trial = pl.DataFrame(read_split(ls07.splits["trial"], ls07.encoding))
    published = Path(os.environ["LEXSUBCON_DATA"], "ls07/lst.gold.candidates")
    lines = (line.split("::") for line in published.read_text(ls07.encoding).splitlines())
    listed = {key: words.split(";") for key, words in lines}
    rows, inputs = score_given(trial, {k: listed[".".join(k.split(".")[:2])] for k in trial["key"]})

    dev, candidates = map(read_training_table, ("instances", "candidates"))
    words = pl.col("gold").explode().struct.field("substitute").drop_nulls().unique().sort()
    extra, extra_inputs = score_given(
        dev.sample(count, seed=0), dict(dev.group_by("key").agg(words).rows())
    )
    own_inputs = scorer_inputs(pruner_inputs(candidates), read_training_table("validation"))
    labels = ranker_fitting.label(
        pl.concat([candidates[KEYS], extra.filter(~pl.col("kept"))[KEYS]]), dev
    )
    all_inputs = pl.concat([own_inputs, extra_inputs.filter(~extra["kept"])])
    scorers = {
        "shipped": Ranker(CONFIG.ranker_file).scorer,
        f"with {(~extra['kept']).sum()} given rows": fit_trees(
            all_inputs, labels["label"], ranker_fitting.SCORER
        ),
    }
    gold = gold_from_rows(trial["instance", "gold"].iter_rows())
    for name, scorer in scorers.items():
        scored = rows.with_columns(score=scorer.log_odds(inputs)).sort("score", descending=True)
        ranked = dict(scored.group_by("instance").agg("candidate").rows())
        print(name, *summarise(tally(gold, ranked=ranked)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
