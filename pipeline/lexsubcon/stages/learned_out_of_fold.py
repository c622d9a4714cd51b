"""The ranker's own training items -> their learned scores, by models that never saw the lemma."""

from lexsubcon.learning import training
from lexsubcon.learning.ranker import pruner_inputs, scorer_inputs
from lexsubcon.ranking import KEYS
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    candidates = job.table("candidates")
    inputs = scorer_inputs(pruner_inputs(candidates), job.table("validation"))
    labelled = training.label(candidates, job.table("instances"))
    _, scores = training.fit(inputs, labelled, training.SCORER, job.label)
    job.write(candidates.select(KEYS).with_columns(score=scores))
