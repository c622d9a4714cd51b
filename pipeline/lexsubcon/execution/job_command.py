"""The shell command behind each job."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

from lexsubcon.locations import PACKAGE


def job_command(description: Mapping[str, Any], python: str) -> str:
    # -P keeps a file beside the script from shadowing a library.
    start = shlex.join([python, "-P", str(PACKAGE / "execution" / "start_job.py")])
    # A job with hundreds of input shards is too long for an argument. printf is part of the shell.
    return f"printf %s {shlex.quote(json.dumps(description))} | {start}"
