"""The training items' wide pools -> the pruner, and their candidates."""

from lexsubcon.files import write_json
from lexsubcon.learning import training
from lexsubcon.learning.ranker import pool_rows, prune, pruner_inputs
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    instances, rows = job.table("instances"), pool_rows(job.table("pool"))
    labelled = training.label(rows, instances)
    pruner, scores = training.fit(pruner_inputs(rows), labelled, training.PRUNER, job.label)
    metrics = training.measure(rows, scores, instances)
    write_json(job.outputs[1], {"pruner": pruner.text, "cross_validation": metrics})
    # Out of fold, or the scorer would learn from cleaner candidates than it will meet.
    job.write(prune(job.instances(), rows, scores, **job.settings["options"]))
