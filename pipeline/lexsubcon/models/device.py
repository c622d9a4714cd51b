"""Chooses where models run, and in what precision."""

import logging
import os

import torch

from lexsubcon.core.errors import LexSubConError, gpu_too_small

logger = logging.getLogger(__name__)


def select_device(requested: str, threads: int) -> str:
    """Return `cpu` or `cuda`, and size torch's thread pool."""
    # Snakemake grants more threads than there are CPUs if asked to, and OpenMP then crawls.
    torch.set_num_threads(min(threads, usable_cpus()))
    if requested == "cpu" or (requested == "auto" and not torch.cuda.is_available()):
        return "cpu"
    if not torch.cuda.is_available():
        raise LexSubConError("config key 'device' is cuda, but torch finds no CUDA device")
    if _has_kernels():
        return "cuda"
    problem = f"torch {torch.__version__} has no kernels for this GPU"
    advice = "install a build of torch that supports it"
    if requested == "cuda":
        raise LexSubConError(f"config key 'device' is cuda, but {problem}: {advice}")
    logger.warning("%s, so the CPU is used. To use the GPU, %s", problem, advice)
    return "cpu"


def _has_kernels() -> bool:
    """torch calls a GPU available even if it is too old for the build, like a V100 for CUDA 13."""
    try:
        (torch.ones(1, device="cuda") + 1).item()
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise gpu_too_small("anything") from error
        if "no kernel image" not in str(error):
            raise
        return False
    return True


def is_out_of_memory(error: BaseException) -> bool:
    """torch's allocator has an error of its own, but other allocations give the general one."""
    from_cuda = isinstance(error, torch.AcceleratorError) and "out of memory" in str(error)
    return from_cuda or isinstance(error, torch.OutOfMemoryError)


def select_precision(requested: str, device: str) -> str:
    return {"cpu": "int8", "cuda": "fp16"}[device] if requested == "fast" else "fp32"


def has_bf16(device: str) -> bool:
    """In hardware. Where it is emulated, it is slower than fp32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
