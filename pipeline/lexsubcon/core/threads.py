"""Spreads work over the CPU's cores.

One pass of a model gains little from a second thread, and two passes side by side gain nearly
twice. So the cores are split into lanes, each of which runs one pass at a time.
"""

import math
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore, current_thread
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")
WORKER = "lexsubcon-lane"


class Cores:
    def __init__(self) -> None:
        self.use(allowed_threads())

    def use(self, threads: int) -> None:
        # Snakemake grants more threads than there are CPUs if asked to, and OpenMP then crawls.
        self.threads = min(threads, usable_cpus())
        self.threads_in_lane = math.isqrt(self.threads)
        self.lanes = self.threads // self.threads_in_lane
        self.free_lane = Semaphore(self.lanes)


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def allowed_threads() -> int:
    """A program may have asked torch for fewer than there are CPUs, or its user OpenMP."""
    if "torch" in sys.modules:
        return int(sys.modules["torch"].get_num_threads())
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (asked.isdecimal() and int(asked)) or usable_cpus()


CORES = Cores()


def free_lanes() -> int:
    """Into how many parts it pays to split one task: none, if others run beside it."""
    return 1 if current_thread().name.startswith(WORKER) else CORES.lanes


def side_by_side(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `map`. One thread more than there are lanes runs Python while those are busy."""
    items = list(items)
    if CORES.lanes == 1 or len(items) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(CORES.lanes + 1, WORKER) as pool:
        return list(pool.map(function, items))


def one_blas_thread() -> Any:
    """After each small product, NumPy's other threads would spin on the cores of the lanes.

    Enter it before the lanes start, as the limit belongs to the first thread that sets it.
    """
    return threadpool_limits(1, "blas")
