"""What the variable MISHAP, as `NAME ARGUMENT`, makes happen to a job of server.py.

A job calls os.fsync when it has written an output, and has not yet moved it into place.
"""

import os
import resource
import signal
import time
from pathlib import Path


def kill(folder, job, group):
    """The first job of each stage dies with Snakemake, its output half written."""

    def die(file):
        marker.touch()
        file.truncate(os.fstat(file.fileno()).st_size // 2)
        os.killpg(group, signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)

    if not (marker := Path(folder, job["rule"])).exists():
        os.fsync = die


def no_space(stage, job, group):
    if job["rule"] == stage:
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


def meet(folder, job, group):
    """Each shard of the pool notes its GPUs, and waits until the other has too."""

    def wait(file):
        Path(folder, str(job["shard"])).write_text(os.environ["CUDA_VISIBLE_DEVICES"])
        deadline = time.monotonic() + 120
        while len(list(Path(folder).iterdir())) < job["shards"]:
            assert time.monotonic() < deadline, "the shards did not run side by side"
            time.sleep(0.05)

    if job["rule"] == "pool":
        os.fsync = wait
