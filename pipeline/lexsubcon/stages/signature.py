"""What a run's figures rest on: what really ran, and what its parts were trained on."""

import logging
from collections.abc import Mapping
from typing import Any

from lexsubcon import provenance
from lexsubcon.files import sha256
from lexsubcon.learning.ranker_file import RankerFile, mismatch_warning
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def signature(job: Job) -> dict[str, Any]:
    """A cached stage keeps the versions and the device that it ran with."""
    config, stages = job.settings["config"], job.provenance
    ran = provenance.merge(stages.values())
    signed = {
        "preset": config["preset"],
        "limit": config["limit"],
        "weights": config["weights"],
        "standardise": config["standardise"],
        "seed": config["seed"],
        **provenance.summary(stages),
    }
    if "ranker" in job.inputs:
        signed["ranker"] = _describe_ranker(job, ran["models"])
    if "finetune" in stages:
        signed["finetuning"] = {
            "trained_on": "{dataset} {split}".format(**job.settings["encoder_data"]),
            "back_translations": stages["pairs"]["back_translations"],
            **{name: stages["finetune"][name] for name in ("examples", "before", "after")},
        }
    if "outside" in ran:
        signed["outside"] = ran["outside"]
    return signed


def trained_on(job: Job, signed: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each trained part that bears on the ranking: its data, and whether that is scored too."""
    parts = {"ranker": signed["ranker"]["trained_on"]} if "ranker" in signed else {}
    if signed["weights"].get("sentence"):
        parts["finetuned_encoder"] = job.settings["encoder_data"]
    dataset, split = job.settings["dataset"], job.settings["split"]
    return {
        part: {
            "dataset": data["dataset"],
            "split": data["split"],
            "scored_here": data["dataset"] == dataset and split in (data["split"], "all"),
        }
        for part, data in parts.items()
    }


def _describe_ranker(job: Job, models: dict[str, Any]) -> dict[str, Any]:
    (path,) = job.inputs["ranker"]
    ranker = RankerFile.read(path)
    if mismatches := ranker.mismatches(models, job.settings["ranker_settings"]):
        logger.warning("lexsubcon: warning: %s", mismatch_warning(mismatches))
    return {"sha256": sha256(path), "trained_on": ranker.trained_on, "mismatches": mismatches}
