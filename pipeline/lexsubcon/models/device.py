"""Chooses where models run, and in what precision."""

import os

import torch

from lexsubcon.core.errors import LexSubConError


def select_device(requested: str, threads: int) -> str:
    """Return `cpu` or `cuda`, and size torch's thread pool."""
    # Snakemake grants more threads than there are CPUs if asked to, and OpenMP then crawls.
    torch.set_num_threads(min(threads, usable_cpus()))
    if requested == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if requested == "cuda" and not torch.cuda.is_available():
        raise LexSubConError("config key 'device' is cuda, but torch finds no CUDA device")
    return requested


def select_precision(requested: str, device: str) -> str:
    return {"cpu": "int8", "cuda": "fp16"}[device] if requested == "fast" else "fp32"


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
