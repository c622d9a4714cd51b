"""Runs the sample on a real Slurm through profiles/slurm, and compares it with a local run.

python tests/system/check_slurm.py [KEY=VALUE ...]

It needs root. KEY=VALUE pairs go to --config. After a failure the scratch folder stays.
"""

import json
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import yaml
from one_node_slurm import GPU_TYPE, one_node_slurm, output, wait_until

from lexsubcon.io import tables

LEXSUBCON = Path(sys.executable).with_name("lexsubcon")
SHARDS = 2
SITE = {"account": "lab", "qos": "normal", "cpu_partition": "cpu", "gpu_partition": "gpu"}
SHARDED_GPU_RULES = {"pool", "gloss", "sentence", "validation", "one_pass_pool", "one_pass"}
GPU_RULES = SHARDED_GPU_RULES | {"back_translation", "pairs", "finetune"}
CPU_RULES = {"proposal"}
# Besides the profile: there is no accounting database to ask, and these jobs are short.
FLAGS = ["--slurm-status-command=squeue", "--slurm-init-seconds-before-status-checks=2"]
# The spaces, braces and quotes must survive sbatch and srun.
WEIGHTS = "weights={gloss: 0.2, sentence: '0.1'}"


def start(folder, *flags, config=()):
    folder.mkdir(exist_ok=True)
    command = [LEXSUBCON, "run", "results/sample/metrics.json", *flags]
    return subprocess.Popen([*command, "--config", WEIGHTS, *config, *sys.argv[1:]], cwd=folder)


def submit(folder, gpu_request, *flags, gpu_type=None):
    site = folder.with_name("cluster.yaml")
    site.write_text(
        yaml.safe_dump({"slurm": SITE | {"gpu_request": gpu_request, "gpu_type": gpu_type}})
    )
    flags = ["--profile", "profiles/slurm", f"--configfile={site}", *FLAGS, *flags]
    return start(folder, *flags, config=[f"shards={SHARDS}"])


def jobs():
    """What Slurm holds of each job, oldest first."""
    lines = output("scontrol", "--oneliner", "show", "jobs").splitlines()
    found = [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if "JobId=" in line]
    for job in found:
        job["rule"] = job["Comment"].removeprefix("rule_").partition("_wildcards")[0]
    return sorted(found, key=lambda job: int(job["JobId"]))


def check_requests(submitted, field):
    """`field` is where Slurm notes a GPU: TresPerNode for --gres, and TresPerJob for --gpus."""
    for job in submitted:
        assert job["rule"] in GPU_RULES | CPU_RULES, job
        asked = {name for name, value in job.items() if name.startswith("Tres") and "gpu" in value}
        expected = ({field}, "gpu") if job["rule"] in GPU_RULES else (set(), "cpu")
        assert (asked, job["Partition"]) == expected, job
        assert job["Account"] == SITE["account"], job


def check_same(local, cluster):
    folders = [each / "results/sample" for each in (local, cluster)]
    metrics = [json.loads((each / "metrics.json").read_text())["metrics"] for each in folders]
    rankings = [tables.read(each / "ranking.parquet") for each in folders]
    assert metrics[0] == metrics[1], metrics
    assert rankings[0].equals(rankings[1])
    return metrics[0]


def check_cluster(local, cluster):
    run = submit(cluster, "gres")
    try:
        first = wait_until(jobs, "the first job", seconds=3600)[0]
        output("scancel", first["JobId"])
        assert run.wait() == 0
    finally:
        run.kill()
    by_gres = jobs()
    check_requests(by_gres, "TresPerNode")
    assert start(local).wait() == 0
    metrics = check_same(local, cluster)
    counts = Counter(job["rule"] for job in by_gres)
    assert set(counts) == GPU_RULES | CPU_RULES, counts
    assert all(counts[rule] >= SHARDS for rule in SHARDED_GPU_RULES | CPU_RULES), counts
    tries = [job for job in by_gres if job["Comment"] == first["Comment"]]
    asked = [(job["MinMemoryNode"], job["TimeLimit"]) for job in tries]
    assert asked == [("8000M", "02:00:00"), ("16000M", "04:00:00")], asked
    gpu_jobs = [job for job in by_gres if job["rule"] in SHARDED_GPU_RULES]
    assert any(b["SubmitTime"] < a["EndTime"] for a, b in pairwise(gpu_jobs))

    assert submit(cluster, "gpus", "--forcerun=validation").wait() == 0
    by_gpus = jobs()[len(by_gres) :]
    assert {job["rule"] for job in by_gpus} == {"validation"}, by_gpus
    check_requests(by_gpus, "TresPerJob")
    check_same(local, cluster)

    assert submit(cluster, "gres", "--forcerun=sentence", gpu_type=GPU_TYPE).wait() == 0
    by_type = jobs()[len(by_gres) + len(by_gpus) :]
    assert [GPU_TYPE in job["TresPerNode"] for job in by_type] == [True] * SHARDS, by_type
    check_requests(by_type, "TresPerNode")
    return f"{len(by_gres)} jobs with --gres {dict(counts)}, {len(by_gpus)} with --gpus; {metrics}"


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scratch = Path(tempfile.mkdtemp(prefix="lexsubcon-slurm-"))
    print(f"working in {scratch}", flush=True)
    local, cluster = scratch / "local", scratch / "on the cluster"
    # Jobs get this as their proxy, so any request of theirs shows here and goes no further.
    with socket.create_server(("127.0.0.1", 0)) as trap:
        address = f"http://127.0.0.1:{trap.getsockname()[1]}"
        proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": "none"}
        proxies |= {name.upper(): value for name, value in proxies.items()}
        with one_node_slurm(scratch, proxies):
            summary = check_cluster(local, cluster)
            assert output("srun", "-p", "cpu", "printenv", "https_proxy").strip() == address
        assert not select.select([trap], [], [], 0)[0], "a job used the network"
    shutil.rmtree(scratch)
    print(f"passed: {summary}")


if __name__ == "__main__":
    main()
