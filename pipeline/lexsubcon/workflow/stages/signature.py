"""What a run's figures rest on: what really ran, and what its parts were trained on."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from lexsubcon.config import Config
from lexsubcon.config.adapters import ONE_PASS, TRAINED_PAIR, AdapterRecord
from lexsubcon.config.ranker import RankerFile, mismatch_warning
from lexsubcon.io import provenance
from lexsubcon.io.files import sha256
from lexsubcon.io.manifest import Split
from lexsubcon.workflow.job import Job

FINETUNING_FINDINGS = ("examples", "before", "after", "epochs", "adapter_rank", "dropout")
# Each part of the signature that tells of adapters, with its files. The last is their record.
ADAPTER_FILES = {"adapters": (*TRAINED_PAIR, "record"), ONE_PASS: (ONE_PASS, f"{ONE_PASS}_record")}

logger = logging.getLogger(__name__)


class Scope(BaseModel):
    """What is scored, and what the encoder was trained on."""

    dataset: str
    split: str
    swords: list[Split]
    encoder_dataset: str
    encoder_split: str | None


def signature(job: Job, scope: Scope, config: Config) -> dict[str, Any]:
    """A cached stage keeps the versions and the device that it ran with."""
    stages = job.provenance
    ran = provenance.merge(stages.values())
    signed = {
        "preset": config.preset,
        "limit": config.limit,
        "weights": config.weights,
        "standardise": config.standardise,
        "seed": config.seed,
        **provenance.summary(stages),
    }
    if "ranker" in job.inputs:
        signed["ranker"] = _describe_ranker(job.path("ranker"), config, ran["models"])
    stored = job.parts("adapters")
    for part, names in ADAPTER_FILES.items():
        if own := [name for name in names if name in stored]:
            signed[part] = _describe_adapters(job, own, ran["models"])
    if "finetune" in stages:
        signed["finetuning"] = {
            "trained_on": f"{scope.encoder_dataset} {scope.encoder_split}",
            "back_translations": stages["pairs"]["back_translations"],
            **{name: stages["finetune"][name] for name in FINETUNING_FINDINGS},
            "precision": "+".join(stages["finetune"]["precision"]),
        }
    if "outside" in ran:
        signed["outside"] = ran["outside"]
    return signed


def trained_on(scope: Scope, signed: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each trained part that bears on the ranking: its data, and whether that is scored too."""
    parts = {p: signed[p]["trained_on"] for p in ("ranker", *ADAPTER_FILES) if p in signed}
    if signed["weights"].get("sentence"):
        parts["finetuned_encoder"] = {
            "dataset": scope.encoder_dataset,
            "split": scope.encoder_split,
        }
    dataset, split = scope.dataset, scope.split
    return {
        part: {
            "dataset": data["dataset"],
            "split": data["split"],
            "scored_here": data["dataset"] == dataset and split in (data["split"], "all"),
        }
        for part, data in parts.items()
    }


def _describe_adapters(job: Job, names: list[str], models: dict[str, Any]) -> dict[str, Any]:
    record = AdapterRecord.read(job.path(f"adapters/{names[-1]}"))
    for warning in record.revision_warnings(models):
        logger.warning("lexsubcon: warning: %s", warning)
    sums = {name: sha256(job.path(f"adapters/{name}")) for name in names}
    return {"sha256": sums, "trained_on": record.trained_on}


def _describe_ranker(path: Path, config: Config, models: dict[str, Any]) -> dict[str, Any]:
    ranker = RankerFile.read(path)
    if mismatches := ranker.mismatches(models, config.ranker_settings()):
        logger.warning("lexsubcon: warning: %s", mismatch_warning(mismatches))
    return {"sha256": sha256(path), "trained_on": ranker.trained_on, "mismatches": mismatches}
