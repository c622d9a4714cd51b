"""What jobs ask for. tests/system/check_slurm.py runs them on a real Slurm."""

import re
import subprocess

import pytest

from lexsubcon.config import load_config
from lexsubcon.errors import LexSubConError
from lexsubcon.execution.job_command import job_command
from lexsubcon.execution.needs import RESOURCE_NAMES, job_resources
from support.checkout import Checkout
from system.one_node_slurm import one_node_slurm

SITE = {"account": 4711, "qos": "long", "cpu_partition": "small", "gpu_partition": "big"}
COMMON = {"mem_mb": 4000, "runtime": 40, "slurm_account": "4711", "qos": "long"}
TARGETS = """results/ls07/report.html results/ls07/gap.json results/coinco/ranker.json
results/coinco/tuned.yaml results/ls07/tuned.yaml results/swords/metrics.json
results/cosimlex/report.html results/mine/metrics.json results/more/augmented.csv"""


@pytest.mark.parametrize(
    ("gpu", "site", "device", "expected"),
    [
        (False, {}, "auto", {"slurm_partition": "small"}),
        (True, {}, "cpu", {"slurm_partition": "small"}),
        (True, {}, "auto", {"slurm_partition": "big", "gres": "gpu:1"}),
        (True, {"gpu_type": "a100"}, "cuda", {"slurm_partition": "big", "gres": "gpu:a100:1"}),
        (True, {"gpu_request": "gpus"}, "auto", {"slurm_partition": "big", "gpu": 1}),
        (
            True,
            {"gpu_request": "gpus", "gpu_type": "a100"},
            "auto",
            {"slurm_partition": "big", "gpu": 1, "gpu_model": "a100"},
        ),
    ],
)
def test_a_third_attempt_on_slurm(gpu, site, device, expected):
    config = load_config({"slurm": SITE | site, "device": device})
    needs = job_resources(config, 1000, 10, gpu, attempt=3, on_slurm=True)
    assert {name: needs[name] for name in RESOURCE_NAMES if needs.get(name)} == COMMON | expected
    local = job_resources(config, 1000, 10, gpu, attempt=1, on_slurm=False)
    assert local == {"mem_mb": 1000, "runtime": 10, "gpu": 1 if gpu else None}


def test_a_misspelt_site_key_is_refused():
    with pytest.raises(LexSubConError, match="did you mean 'gpu_partition'"):
        load_config({"slurm": {"gpu-partition": "big"}})


def test_a_jobs_description_stays_text_at_any_length(tmp_path):
    (python := tmp_path / "a python").write_text("#!/bin/sh\ncat")
    python.chmod(0o755)
    text = "it's $(touch ran) `touch ran` %s \\\\n" * 9000
    script = job_command({"text": text}, str(python))
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == '{{"text": "{}"}}'.format(text.replace("\\", "\\\\"))
    assert not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, wordnet_file):
    config = {"datasets": {"mine": {"table": "in.txt"}}, "augment": {"more": {"table": "in.txt"}}}
    checkout = Checkout(tmp_path_factory.mktemp("cluster"), config, wordnet_file)
    (checkout.root / "in.txt").write_text("A *big* dog.\n")
    return checkout


def test_a_dry_run_needs_no_torch_and_no_network_and_every_job_has_its_needs(checkout, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "def watch(event, args):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo') or args[:1] == ('torch',):\n"
        "        os.write(2, repr((event, args[:2])).encode()); os._exit(3)\n"
        "sys.addaudithook(watch)\n"
    )
    flags, env = ["--dry-run", "--profile=profiles/slurm"], {"PYTHONPATH": str(tmp_path)}
    run = checkout.run(target=TARGETS, flags=flags, env=env)
    jobs = re.findall(r"^(?:local)?rule \w+:\n(?:    .*\n)+", run.log, re.MULTILINE)
    assert len(run.rules) > 30
    assert all("mem_mb=" in job and "runtime=" in job for job in jobs)


def test_snakemakes_linter_is_content(checkout):
    assert "in a good condition" in checkout.run(flags=["--lint"], target="all").log


def test_the_slurm_check_refuses_to_touch_an_existing_configuration(tmp_path):
    (existing := tmp_path / "slurm.conf").write_text("ClusterName=theirs")
    with pytest.raises(SystemExit, match="already set up"), one_node_slurm(tmp_path, {}, tmp_path):
        pass
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [
        (existing, "ClusterName=theirs")
    ]
