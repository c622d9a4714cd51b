"""A `Substituter`'s arguments as a config."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexsubcon.config import Config, load_config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import files

logger = logging.getLogger(__name__)


def library_config(
    preset: str, weights: Mapping[str, float], others: Mapping[str, Any], has_encoder: bool
) -> Config:
    weights = {**others.get("weights", {}), **weights}
    given = {"preset": preset, **others, "weights": weights}
    config = load_config(given, logger.warning, has_encoder)
    if config.outside.features or config.outside.candidates:
        raise LexSubConError("config key 'outside' is for the workflow, whose instances have ids")
    used = dict(config.weights)
    if used.get("sentence") and not has_encoder:
        del used["sentence"]
        if "sentence" in weights or not any(used.values()):
            raise LexSubConError(
                "the feature sentence needs a fine-tuned encoder: give one, or a weight of 0"
            )
    return _with_weighted_features(config, used)


def augmenting_config(config: Config) -> Config:
    """For the workflow's `augment`. Outside features know nothing of its texts."""
    weights = {name: w for name, w in config.weights.items() if name in config.declared_features()}
    usual = load_config({"preset": config.preset}).weights.get("sentence")
    if weights.pop("sentence", 0) not in (0, usual) or not any(weights.values()):
        raise LexSubConError("config key 'augment' has no fine-tuned encoder: weigh sentence 0")
    return _with_weighted_features(config, weights)


def _with_weighted_features(config: Config, weights: Mapping[str, float]) -> Config:
    used = {name: w for name, w in weights.items() if w}
    return config.model_copy(update={"features": list(used), "weights": used})


def find_encoder(folder: Path) -> Path:
    """The folder itself, or the encoder behind the run that it shows."""
    folder = folder.expanduser().resolve()
    if (folder / "metrics.json").is_file():
        models = files.read_json(folder / "metrics.json")["signature"]["models"]
        if "finetuned_encoder" not in models:
            raise LexSubConError(f"the run in {folder} used no fine-tuned encoder")
        key = models["finetuned_encoder"]["revision"]
        folder = folder.parent / "cache" / "finetune" / key / "encoder"
    if not (folder / "modules.json").is_file():
        raise LexSubConError(f"{folder} holds no sentence encoder, and no run's metrics.json")
    return folder
