"""What a job asks of Snakemake's scheduler, and of Slurm."""

from lexsubcon.config import Config

Resources = dict[str, int | str | None]  # Snakemake leaves out those that are None


def job_resources(
    config: Config, mem_mb: int, minutes: int, gpu: bool, attempt: int, on_slurm: bool
) -> Resources:
    """Memory and time double with each attempt."""
    site, growth = config.slurm, 2 ** (attempt - 1)
    needs: Resources = {"mem_mb": mem_mb * growth, "runtime": minutes * growth}
    if not on_slurm:
        return needs | {"gpu": 1 if gpu else None}
    needs |= {"slurm_account": site.account, "qos": site.qos}
    if not gpu or config.device == "cpu":
        return needs | {"slurm_partition": site.cpu_partition}
    needs["slurm_partition"] = site.gpu_partition
    if site.gpu_request == "gpus":
        return needs | {"gpu": 1, "gpu_model": site.gpu_type}
    return needs | {"gres": f"gpu:{site.gpu_type}:1" if site.gpu_type else "gpu:1"}


RESOURCE_NAMES = (
    *("mem_mb", "runtime", "gpu"),
    *("slurm_account", "qos", "slurm_partition", "gpu_model", "gres"),
)
