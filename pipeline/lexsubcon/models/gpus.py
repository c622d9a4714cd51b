"""Gives each of a machine's concurrent jobs a GPU of its own."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import quote

import torch
from filelock import FileLock, Timeout

from lexsubcon.core.locations import downloads
from lexsubcon.io.files import reporting_write_failure

VISIBLE = "CUDA_VISIBLE_DEVICES"

logger = logging.getLogger(__name__)


@contextmanager
def own_gpu() -> Iterator[None]:
    """Hides all GPUs but the least busy one. It must be entered before CUDA starts."""
    devices = visible_gpus()
    if len(devices) < 2:  # as in a Slurm job, which is shown only its own
        yield
        return
    device, lock = _claim(devices, downloads() / "gpus" / socket.gethostname())
    logger.info("%s=%s", VISIBLE, device)
    os.environ[VISIBLE] = device
    try:
        yield
    finally:
        lock.release()


def visible_gpus() -> list[str]:
    if VISIBLE not in os.environ:
        return list(map(str, range(torch.cuda.device_count())))
    # Like CUDA, this reads the list only as far as its first entry that is no device.
    entries = (each.strip() for each in os.environ[VISIBLE].split(","))
    listed = list(takewhile(lambda each: each and not each.startswith("-"), entries))
    if os.environ[VISIBLE].startswith("MIG-"):  # torch would start CUDA to count these
        return listed
    return listed[: torch.cuda.device_count() or None]


def _claim(devices: list[str], folder: Path) -> tuple[str, FileLock]:
    """Jobs share a device only once each has a job. A killed job's lock ends with it."""
    with reporting_write_failure(folder):
        folder.mkdir(parents=True, exist_ok=True)
        seats = ((device, seat) for seat in count() for device in devices)
        while True:
            device, seat = next(seats)
            lock = FileLock(folder / f"{quote(device, safe='')}.{seat}.lock", blocking=False)
            with suppress(Timeout):
                lock.acquire()
                return device, lock
