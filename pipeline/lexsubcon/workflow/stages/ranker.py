"""Training a ranker: first its pruner, then its scorer."""

import logging
from typing import Any

from lexsubcon.config.ranker import RankerFile
from lexsubcon.io import provenance
from lexsubcon.io.files import read_json, write_json
from lexsubcon.substitution.ranker.applying import pool_rows, prune, pruner_inputs, scorer_inputs
from lexsubcon.substitution.training import ranker_fitting
from lexsubcon.substitution.training.folds import FOLDS
from lexsubcon.workflow.job import Job

logger = logging.getLogger(__name__)


def train_pruner(job: Job, *, window: int, candidate_count: int) -> None:
    instances, rows = job.table("instances"), pool_rows(job.table("pool"))
    labelled = ranker_fitting.label(rows, instances)
    pruner, scores = ranker_fitting.fit(
        pruner_inputs(rows), labelled, ranker_fitting.PRUNER, job.label
    )
    metrics = ranker_fitting.measure(rows, scores, instances)
    write_json(job.outputs["pruner"], {"pruner": pruner.text, "cross_validation": metrics})
    # Out of fold, or the scorer would learn from cleaner candidates than it will meet.
    job.write(prune(job.instances(window), rows, scores, candidate_count))


def train_ranker(
    job: Job, *, dataset: str, split: str, credit: str, settings: dict[str, Any]
) -> None:
    instances, candidates = job.table("instances"), job.table("candidates")
    inputs = scorer_inputs(pruner_inputs(candidates), job.table("validation"))
    labelled = ranker_fitting.label(candidates, instances)
    scorer, scores = ranker_fitting.fit(inputs, labelled, ranker_fitting.SCORER, job.label)
    metrics = ranker_fitting.measure(candidates, scores, instances)
    pruning = read_json(job.path("pruner"))
    ran = provenance.merge(job.provenance.values())
    RankerFile(
        trained_on={
            "credit": credit,
            "dataset": dataset,
            "split": split,
            "items": len(instances),
            "precision": "+".join(ran["precision"]),
        },
        models=dict(sorted(ran["models"].items())),
        settings=settings,
        cross_validation={"pruner": pruning["cross_validation"], "scorer": metrics},
        pruner=pruning["pruner"],
        scorer=scorer.text,
    ).write(job.outputs["ranker"])
    figures = ", ".join(f"{name} {value}" for name, value in metrics.items())
    logger.info("%d instances, %d folds by lemma: %s", len(instances), FOLDS, figures)
