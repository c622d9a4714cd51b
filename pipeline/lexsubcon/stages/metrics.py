"""Prediction files -> metrics.json or gap.json, and the config that gave them."""

import logging

import yaml

from lexsubcon.datasets.predictions import read_answers
from lexsubcon.errors import DamagedFileError
from lexsubcon.evaluation.reference import run_reference
from lexsubcon.files import sha256, write_json, write_text
from lexsubcon.metrics.summary import summarise
from lexsubcon.stages.job import Job
from lexsubcon.stages.signature import signature, trained_on

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    instances, settings = job.table("instances"), job.settings
    reference = run_reference(instances, settings["swords"])
    files = dict(zip(settings["kinds"], job.inputs["rank"][1:], strict=True))
    for kind, path in files.items():
        if sha256(path) != job.provenance["rank"]["checksums"][kind]:
            raise DamagedFileError(path)
    answers = {kind: read_answers(files[kind], kind) for kind in files if kind in reference.kinds}
    metrics, counts = summarise(reference.tally(answers))

    metrics_file, config_file = job.outputs
    for table in (config_file.parent / "features").glob("*.parquet"):
        if table.stem not in settings["config"]["features"]:
            table.unlink()  # left by an earlier run; the cache still has it
    write_text(config_file, yaml.safe_dump(settings["config"]))
    dataset, split, signed = settings["dataset"], settings["split"], signature(job)
    training = trained_on(job, signed)
    result = {"dataset": dataset, "split": split, "instances": len(instances), **counts}
    write_json(
        metrics_file, {**result, "metrics": metrics, "trained_on": training, "signature": signed}
    )
    figures = ", ".join(f"{name} {value}" for name, value in metrics.items())
    outcome = figures if instances["gold"].count() else "no gold answers, so the metrics are null"
    logger.info("%s %s, %d instances: %s", dataset, split, len(instances), outcome)
    for part, data in training.items():
        if data["scored_here"]:
            logger.info(
                "%s was trained on %s %s, which is scored here", part, dataset, data["split"]
            )
