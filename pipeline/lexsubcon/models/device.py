"""Chooses where models run, and in what precision. It imports torch only to look for a GPU."""

import ctypes
import logging
import os
import re
import runpy
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from lexsubcon.core.errors import LexSubConError, gpu_too_small
from lexsubcon.core.threads import CORES

CUDA_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
CPU_ADVICE = "install its CUDA build, or set the config key 'device' to cpu"
NO_MEMORY = re.compile(r"(CUDA|HIP).*out of memory|_STATUS_\w*ALLOC(ATION)?_FAILED")

logger = logging.getLogger(__name__)


def select_device(requested: str, threads: int) -> str:
    """Return `cpu` or `cuda`, and set how many threads the models take."""
    CORES.use(threads)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(CORES.threads)
    if requested == "auto" and _holds_slurms_gpu():
        requested = "cuda"  # or the job would keep the GPU from others, and run on the CPU
    if requested == "cpu" or (requested == "auto" and not may_have_gpu()):
        return "cpu"

    import torch

    if not torch.cuda.is_available():
        if requested == "auto":
            return "cpu"
        raise LexSubConError(f"torch {torch.__version__} finds no CUDA device: {CPU_ADVICE}")
    if _has_kernels():
        # cuDNN's attention plans anew for each shape, and hardly two batches have the same one.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return "cuda"
    problem = f"torch {torch.__version__} has no kernels for this GPU"
    advice = "install a build of torch that supports it"
    if requested == "cuda":
        raise LexSubConError(f"{problem}: {advice}, or set the config key 'device' to cpu")
    logger.warning("%s, so the CPU is used. To use the GPU, %s", problem, advice)
    return "cpu"


def may_have_gpu() -> bool:
    """False where that is plain without importing torch: from its build, or a missing driver."""
    if "torch" in sys.modules:
        return True
    spec = find_spec("torch")
    build = runpy.run_path(str(Path(str(spec and spec.origin)).with_name("version.py")))
    return bool(build.get("hip") or (build.get("cuda") and _has_driver()))


def _has_driver() -> bool:
    with suppress(OSError):
        return bool(ctypes.CDLL(CUDA_DRIVER))
    return False


def _holds_slurms_gpu() -> bool:
    return any(os.environ.get(f"SLURM_{each}_GPUS") for each in ("JOB", "STEP")) and _has_driver()


def _has_kernels() -> bool:
    """torch calls a GPU available even if it is too old for the build, like a V100 for CUDA 13."""
    import torch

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
    """torch's allocator has an error of its own, but other allocations give a general one."""
    import torch

    return isinstance(error, torch.OutOfMemoryError) or bool(NO_MEMORY.search(str(error)))


def select_precision(requested: str, device: str) -> str:
    return {"cpu": "int8", "cuda": "fp16"}[device] if requested == "fast" else "fp32"


def has_bf16(device: str) -> bool:
    """In hardware. Where it is emulated, it is slower than fp32."""
    import torch

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
