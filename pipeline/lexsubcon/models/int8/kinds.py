"""The models that can run in int8."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")


def can_run(config: Mapping[str, Any]) -> bool:
    return config.get("model_type") in ARCHITECTURES and config.get("hidden_act", "gelu") == "gelu"


def read_config(folder: Path) -> dict[str, Any]:
    """Empty if it can't be read. Loading the model then says why."""
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
