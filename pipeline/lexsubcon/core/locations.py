"""Where the workflow's own files and the user's downloads are."""

from pathlib import Path
from typing import Any

import platformdirs
import yaml

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = WORKFLOW / "resources"


def read_resource(name: str) -> Any:
    """One of the workflow's own YAML files."""
    return yaml.load((RESOURCES / name).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def downloads() -> Path:
    return platformdirs.user_cache_path("lexsubcon")
