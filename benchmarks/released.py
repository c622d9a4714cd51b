"""The last release beside today's code, from this repository's history."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from lexsubcon.core.locations import WORKFLOW

RELEASE, RELEASE_NEEDS = "ff21462", "textblob>=0.20,<1"
Environments = Mapping[str, Mapping[str, str]]


def environments(scratch: Path) -> Environments:
    """For the release and for `now`, the variables under which Python imports that lexsubcon."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=WORKFLOW)
    subprocess.run(["tar", "-xC", scratch], input=archive, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", RELEASE_NEEDS]
    subprocess.run([*install, "--target", scratch / "libraries"], check=True)
    usual = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # an installed package is compiled
    paths = os.pathsep.join(str(scratch / each) for each in ("pipeline", "libraries"))
    return {RELEASE: {**usual, "PYTHONPATH": paths}, "now": usual}
