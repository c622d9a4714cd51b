"""Tuning the weights on the training split, with what was trained there scored out of fold."""

import logging
from collections.abc import Mapping
from typing import Any

import polars as pl
import yaml

from lexsubcon.benchmark.datasets.splits import is_in_share
from lexsubcon.benchmark.evaluation.answers import answers
from lexsubcon.benchmark.experiments import tuning
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import write_json, write_text
from lexsubcon.metrics.summary import gold_from_rows, summarise, tally
from lexsubcon.substitution.ranking import KEYS, in_tie_order, rank
from lexsubcon.substitution.training.folds import lemma_folds
from lexsubcon.workflow.job import Job

logger = logging.getLogger(__name__)


def fold(job: Job, *, fold: int, folds: int, inside: bool) -> None:
    numbered = lemma_folds(job.table("instances"), folds, "tuning")
    chosen = numbered.filter((pl.col("fold") == fold) == inside)
    job.write(job.table("rows").join(chosen, on="instance", how="semi", maintain_order="left"))


def tuning_share(job: Job, *, share: float) -> None:
    instances = job.table("instances")
    held_out = instances.filter([is_in_share(text, share) for text in instances["text"]])
    if held_out.is_empty():
        raise LexSubConError("the one-pass adapter was trained on all of these items: use more")
    job.write(held_out)


def learned_out_of_fold(job: Job) -> None:
    # These load LightGBM, which the other stages don't need.
    from lexsubcon.substitution.ranker.applying import pruner_inputs, scorer_inputs
    from lexsubcon.substitution.training import ranker_fitting

    candidates = job.table("candidates")
    inputs = scorer_inputs(pruner_inputs(candidates), job.table("validation"))
    labelled = ranker_fitting.label(candidates, job.table("instances"))
    _, scores = ranker_fitting.fit(inputs, labelled, ranker_fitting.SCORER, job.label)
    job.write(candidates.select(KEYS).with_columns(score=scores))


def tune(
    job: Job,
    *,
    dataset: str,
    split: str,
    weights: dict[str, float],
    standardise: bool,
    folds: int,
    out_of_fold: list[str],
    config: dict[str, Any],
) -> None:
    instances, candidates = job.table("instances"), job.table("candidates")
    gold = gold_from_rows(instances["instance", "gold"].iter_rows())
    features = job.tables("features")
    given = {name: weights[name] for name in features}

    def ranked(tried: Mapping[str, float]) -> pl.DataFrame:
        return rank(candidates, features, tried, standardise)

    def measure(ranking: pl.DataFrame) -> dict[str, float | None]:
        return summarise(tally(gold, **answers(("best", "oot"), instances, ranking)))[0]

    before, held_out = ranked(given), []
    terms = in_tie_order(before, candidates)
    for fold in lemma_folds(instances, folds, "tuning").partition_by("fold"):
        inside = pl.col("instance").is_in(fold["instance"].to_list())
        held_out.append(ranked(tuning.tune(terms.filter(~inside), given, gold)).filter(inside))
    tuned = tuning.tune(terms, given, gold)
    metrics = {
        "before": measure(before),
        "tuned": measure(ranked(tuned)),
        "cross_validated": measure(pl.concat(held_out)),
    }

    scope = {"dataset": dataset, "split": split, "folds": folds, "out_of_fold": out_of_fold}
    summary = (
        f"Tuned on {dataset} {split}, {len(instances)} instances: best goes from "
        "{before[best]} to {tuned[best]}, or {cross_validated[best]} on held-out lemmas."
    ).format(**metrics)
    write_text(
        job.outputs["config"], f"# {summary}\n{yaml.safe_dump({**config, 'weights': tuned})}"
    )
    record = {**scope, "instances": len(instances), "weights": {"before": given, "tuned": tuned}}
    write_json(job.outputs["record"], {**record, "metrics": metrics, "config": config})
    logger.info("%s", summary)
