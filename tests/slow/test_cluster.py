"""What jobs ask for. tests/system/check_slurm.py runs them on a real Slurm."""

import re

import pytest

from support.checkout import Checkout
from system.one_node_slurm import one_node_slurm

TARGETS = """results/ls07/report.html results/ls07/gap.json results/coinco/ranker.json
results/coinco/adapters/record.json results/ls07/tuned.yaml results/swords/metrics.json
results/cosimlex/report.html results/mine/metrics.json results/more/augmented.csv"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    config = {"datasets": {"mine": {"table": "in.txt"}}, "augment": {"more": {"table": "in.txt"}}}
    checkout = Checkout(tmp_path_factory.mktemp("cluster"), config)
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
