"""The training split's features -> tuned weights, as a config file and a record."""

import logging
from collections.abc import Mapping

import polars as pl
import yaml

from lexsubcon.evaluation.answers import answers
from lexsubcon.experiments.tuning import tune
from lexsubcon.files import write_json, write_text
from lexsubcon.learning.folds import lemma_folds
from lexsubcon.metrics.summary import gold_from_rows, summarise, tally
from lexsubcon.ranking import rank
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    settings, instances, candidates = job.settings, job.table("instances"), job.table("candidates")
    gold = gold_from_rows(instances["instance", "gold"].iter_rows())
    features = {name: _feature(job, name) for name in settings["features"]}
    given = {name: settings["weights"][name] for name in features}

    def ranked(weights: Mapping[str, float]) -> pl.DataFrame:
        return rank(candidates, features, weights, settings["standardise"])

    def measure(ranking: pl.DataFrame) -> dict[str, float | None]:
        return summarise(tally(gold, **answers(("best", "oot"), instances, ranking)))[0]

    before, held_out = ranked(given), []
    for fold in lemma_folds(instances, settings["folds"], "tuning").partition_by("fold"):
        inside = pl.col("instance").is_in(fold["instance"].to_list())
        held_out.append(ranked(tune(before.filter(~inside), given, gold)).filter(inside))
    tuned = tune(before, given, gold)
    metrics = {
        "before": measure(before),
        "tuned": measure(ranked(tuned)),
        "cross_validated": measure(pl.concat(held_out)),
    }

    scope = {key: settings[key] for key in ("dataset", "split", "folds", "out_of_fold")}
    summary = (
        f"Tuned on {scope['dataset']} {scope['split']}, {len(instances)} instances: best goes from "
        "{before[best]} to {tuned[best]}, or {cross_validated[best]} on held-out lemmas."
    ).format(**metrics)
    config_file, record_file = job.outputs
    config = yaml.safe_dump({**settings["config"], "weights": tuned})
    write_text(config_file, f"# {summary}\n{config}")
    weights = {"before": given, "tuned": tuned}
    record = {**scope, "instances": len(instances), "weights": weights, "metrics": metrics}
    write_json(record_file, {**record, "config": settings["config"]})
    logger.info("%s", summary)


def _feature(job: Job, name: str) -> pl.DataFrame:
    """Its one table, or those of all its folds."""
    return pl.concat(job.table(part) for part in job.inputs if part.partition("/")[0] == name)
