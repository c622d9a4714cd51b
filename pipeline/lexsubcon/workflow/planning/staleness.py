"""Finds the outputs that exist and must be made again, and gets Snakemake to see that."""

import atexit
import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from lexsubcon.core.errors import DamagedFileError, LexSubConError
from lexsubcon.io import provenance
from lexsubcon.workflow.planning.steps import Step

SECOND = 10**9


@cache
def is_damaged(output: str) -> bool:
    """Whether it was cut short after it was written, as by a failed copy."""
    try:
        provenance.read(Path(output))
    except DamagedFileError:
        return True
    except (LexSubConError, FileNotFoundError):  # a file in another format is not ours to replace
        pass
    return False


def staleness(step: Step, shard: int) -> str | None:
    """Why the job's outputs are stale, if it has any and they are.

    Snakemake would notice changed params itself, but not in a results folder that was copied.
    """
    outputs = list(filter(os.path.exists, step.outputs(shard).values()))
    if any(map(is_damaged, outputs)):
        return "output-is-damaged"
    stamp = step.stamp
    if outputs and stamp and not (stamp.exists() and stamp.read_text() == step.key):
        return "settings-or-code-changed"
    return None


@cache
def markers(step: Step, shard: int) -> list[str]:
    """A stale job gets one more input: an empty file that is newer than its outputs.

    Snakemake has no directive that tests an old output. The file goes when Snakemake ends.
    """
    if not (reason := staleness(step, shard)):
        return []
    Path(".snakemake").mkdir(exist_ok=True)  # a cluster's nodes see this folder too
    # A folder for each, as Snakemake lists a folder only once.
    marker = Path(mkdtemp(prefix="stale-", dir=".snakemake"), reason).absolute()
    atexit.register(shutil.rmtree, marker.parent, ignore_errors=True)
    marker.touch()
    outputs = filter(Path.exists, map(Path, step.outputs(shard).values()))
    # Counted from the outputs' time, as a network disk's clock may differ from this one.
    written = max(path.stat().st_mtime_ns for path in outputs)
    for lead in (SECOND // 1000, SECOND, 2 * SECOND):  # some disks keep only whole seconds
        os.utime(marker, ns=(written + lead, written + lead))
        if marker.stat().st_mtime_ns > written:
            break
    return [os.path.relpath(marker)]
