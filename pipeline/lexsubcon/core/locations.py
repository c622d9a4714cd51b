"""Where the workflow's own files and the user's downloads are."""

from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = WORKFLOW / "resources"


def downloads() -> Path:
    return platformdirs.user_cache_path("lexsubcon")
