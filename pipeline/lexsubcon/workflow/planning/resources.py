"""What a job asks of Snakemake's scheduler, and of Slurm."""

import re
import shlex
from typing import Any

from lexsubcon.config import Config


def job_resources(
    config: Config, on_slurm: bool, mem_mb: int, minutes: int, gpu: bool = False
) -> dict[str, Any]:
    """A rule's `resources`. Memory and time double with each attempt."""
    needs: dict[str, Any] = {
        "mem_mb": lambda wildcards, attempt: mem_mb * 2 ** (attempt - 1),
        "runtime": lambda wildcards, attempt: minutes * 2 ** (attempt - 1),
    }
    site = config.slurm
    if not on_slurm:
        return needs | ({"gpu": 1} if gpu else {})
    needs |= {"slurm_account": site.account, "qos": site.qos, "slurm_partition": site.cpu_partition}
    if gpu and config.device != "cpu":
        needs["slurm_partition"] = site.gpu_partition
        if site.gpu_type and not re.fullmatch(r"[\w.]+", site.gpu_type):
            # Snakemake's plugin refuses such a type in its own resources, though Slurm takes it.
            needs["slurm_extra"] = f"--gpus-per-node={shlex.quote(site.gpu_type)}:1"
        elif site.gpu_request == "gpus":
            needs |= {"gpu": 1, "gpu_model": site.gpu_type}
        else:
            needs["gres"] = f"gpu:{site.gpu_type}:1" if site.gpu_type else "gpu:1"
    return {name: value for name, value in needs.items() if value is not None}
