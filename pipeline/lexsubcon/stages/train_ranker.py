"""The pruner, and its candidates with their slot scores -> a ranker."""

import logging

from lexsubcon import provenance
from lexsubcon.files import read_json
from lexsubcon.learning import training
from lexsubcon.learning.ranker import pruner_inputs, scorer_inputs
from lexsubcon.learning.ranker_file import RankerFile
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    instances, candidates = job.table("instances"), job.table("candidates")
    inputs = scorer_inputs(pruner_inputs(candidates), job.table("validation"))
    labelled = training.label(candidates, instances)
    scorer, scores = training.fit(inputs, labelled, training.SCORER, job.label)
    metrics = training.measure(candidates, scores, instances)
    pruning = read_json(job.inputs["candidates"][1])
    ran = provenance.merge(job.provenance.values())
    RankerFile(
        trained_on={
            **job.settings["trained_on"],
            "items": len(instances),
            "precision": "+".join(ran["precision"]),
        },
        models=dict(sorted(ran["models"].items())),
        settings=job.settings["ranker_settings"],
        cross_validation={"pruner": pruning["cross_validation"], "scorer": metrics},
        pruner=pruning["pruner"],
        scorer=scorer.text,
    ).write(job.outputs[0])
    figures = ", ".join(f"{name} {value}" for name, value in metrics.items())
    logger.info("%d instances, %d folds by lemma: %s", len(instances), training.FOLDS, figures)
