"""Trains the ranker's models, and scores every training row by a model that never saw its lemma."""

from collections.abc import Mapping
from typing import Any

import lightgbm
import numpy as np
import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.progress import Progress
from lexsubcon.core.vectors import Floats
from lexsubcon.metrics.semeval import OOT_ANSWERS
from lexsubcon.metrics.summary import gold_from_rows, summarise, tally
from lexsubcon.substitution.ranker.trees import Trees
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training.folds import FOLDS, lemma_folds

COMMON_SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": 15,
    "min_data_in_leaf": 50,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
PRUNER = {"num_iterations": 200, "learning_rate": 0.08}
SCORER = {"num_iterations": 600, "learning_rate": 0.05, "extra_trees": True}


def label(rows: pl.DataFrame, instances: pl.DataFrame) -> pl.DataFrame:
    """For each row, its `fold` and its `label`: the word's gold count over the item's highest."""
    folds = lemma_folds(instances, FOLDS, "a ranker")
    gold = (
        instances.select("instance", "gold")
        .explode("gold")
        .unnest("gold")
        .group_by("instance", candidate=pl.col("substitute").str.strip_chars().str.to_lowercase())
        .agg(pl.col("count").sum())
        .select(*KEYS, label=pl.col("count") / pl.col("count").max().over("instance").clip(1))
    )
    labelled = rows.select(KEYS).join(gold, on=KEYS, how="left", maintain_order="left")
    if not labelled["label"].sum():
        raise LexSubConError("no gold substitute was proposed: are they English lemmas?")
    return labelled.join(folds, on="instance", maintain_order="left").fill_null(0)


def fit_trees(inputs: pl.DataFrame, labels: pl.Series, settings: Mapping[str, Any]) -> Trees:
    matrix = inputs.cast(pl.Float32).to_numpy(order="c")
    data = lightgbm.Dataset(matrix, labels.to_numpy(), feature_name=inputs.columns)
    return Trees(lightgbm.train({**COMMON_SETTINGS, **settings}, data).model_to_string())


def fit(
    inputs: pl.DataFrame, labelled: pl.DataFrame, settings: Mapping[str, Any], name: str
) -> tuple[Trees, Floats]:
    """The model of all the rows, and each row's out-of-fold log-odds."""
    progress = Progress(f"{name}, models", FOLDS + 1)
    scores = np.zeros(len(inputs))
    for fold in range(FOLDS):
        held_out = labelled["fold"] == fold
        trees = fit_trees(inputs.filter(~held_out), labelled["label"].filter(~held_out), settings)
        scores[held_out.to_numpy()] = trees.log_odds(inputs.filter(held_out))
        progress.advance()
    trees = fit_trees(inputs, labelled["label"], settings)
    progress.advance()
    return trees, scores


def measure(rows: pl.DataFrame, scores: Floats, instances: pl.DataFrame) -> dict[str, float | None]:
    """The metrics of ranking the rows by these scores."""
    ranked = pl.col("candidate").sort_by("score", descending=True, maintain_order=True)
    scored = rows.select(KEYS).with_columns(score=scores)
    answers = dict(scored.group_by("instance").agg(ranked.head(OOT_ANSWERS)).iter_rows())
    gold = gold_from_rows(instances["instance", "gold"].iter_rows())
    firsts = {name: words[:1] for name, words in answers.items()}
    metrics, _ = summarise(tally(gold, firsts, answers))
    return metrics
