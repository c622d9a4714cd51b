"""The models that can run in int8."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

CLASSIFIERS = ("bert", "roberta", "xlm-roberta", "mpnet")
ARCHITECTURES = (*CLASSIFIERS, "modernbert")
ACTIVATIONS = ("hidden_act", "hidden_activation", "classifier_activation")


def can_run(config: Mapping[str, Any], kinds: Collection[str] = ARCHITECTURES) -> bool:
    has_gelu = all(config.get(key, "gelu") == "gelu" for key in ACTIVATIONS)
    return config.get("model_type") in kinds and has_gelu


def read_config(folder: Path) -> dict[str, Any]:
    """Empty if it can't be read. Loading the model then says why."""
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
