"""Prediction files -> metrics.json with its signature, and the config that gave them."""

import logging
from typing import Any

import yaml

from lexsubcon import provenance
from lexsubcon.datasets.predictions import read_answers
from lexsubcon.files import sha256, write_json, write_text
from lexsubcon.learning.ranker_file import RankerFile, mismatch_warning
from lexsubcon.metrics.summary import gold_from_rows, summarise
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    instances = job.table("instances")
    gold = gold_from_rows(instances["instance", "gold"].iter_rows())
    _, best_file, oot_file = job.inputs["rank"]
    metrics, counts = summarise(
        gold, read_answers(best_file, "best"), read_answers(oot_file, "oot")
    )
    metrics_file, config_file = job.outputs
    config = job.settings["config"]
    for table in (metrics_file.parent / "features").glob("*.parquet"):
        if table.stem not in config["features"]:
            table.unlink()  # left by an earlier run; the cache still has it
    write_text(config_file, yaml.safe_dump(config))
    dataset, split = job.settings["dataset"], job.settings["split"]
    result = {"dataset": dataset, "split": split, "instances": len(instances), **counts}
    write_json(metrics_file, {**result, "metrics": metrics, "signature": signature(job)})
    figures = ", ".join(f"{name} {value}" for name, value in metrics.items())
    outcome = figures if gold else "no gold answers, so the metrics are null"
    logger.info("%s %s, %d instances: %s", dataset, split, len(instances), outcome)


def signature(job: Job) -> dict[str, Any]:
    """What really ran. A cached stage keeps the versions and the device that it ran with."""
    config, stages = job.settings["config"], job.provenance
    ran = provenance.merge(stages.values())
    signed = {
        "preset": config["preset"],
        "limit": config["limit"],
        "weights": config["weights"],
        "standardise": config["standardise"],
        "seed": config["seed"],
        "device": "+".join(ran["device"]),
        "precision": "+".join(ran["precision"]),
        "versions": {name: ", ".join(used) for name, used in sorted(ran["versions"].items())},
        "models": dict(sorted(ran["models"].items())),
    }
    if "ranker" in job.inputs:
        signed["ranker"] = _describe_ranker(job, ran["models"])
    if "finetune" in stages:
        signed["finetuning"] = {
            "trained_on": job.settings["trained_on"],
            "back_translations": stages["pairs"]["back_translations"],
            **{name: stages["finetune"][name] for name in ("examples", "before", "after")},
        }
    return signed


def _describe_ranker(job: Job, models: dict[str, Any]) -> dict[str, Any]:
    (path,) = job.inputs["ranker"]
    ranker = RankerFile.read(path)
    if mismatches := ranker.mismatches(models, job.settings["ranker_settings"]):
        logger.warning("lexsubcon: warning: %s", mismatch_warning(mismatches))
    return {"sha256": sha256(path), "trained_on": ranker.trained_on, "mismatches": mismatches}
