"""How Snakemake and its jobs are started, and what the jobs ask for."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lexsubcon.cli import run
from lexsubcon.cli.main import main
from lexsubcon.config import load_config
from lexsubcon.config.sections import Labels
from lexsubcon.core.errors import LexSubConError
from lexsubcon.workflow.job import with_params
from lexsubcon.workflow.launcher import mend
from lexsubcon.workflow.planning.binding import shell_command
from lexsubcon.workflow.planning.command_line import CommandLine, read_command_line
from lexsubcon.workflow.planning.resources import job_resources
from lexsubcon.workflow.running import Order
from support import PROJECT
from workflow_graph import graph

SITE = {"account": 4711, "qos": "long", "cpu_partition": "small", "gpu_partition": "big"}
COMMON = {"mem_mb": 4000, "runtime": 40, "slurm_account": "4711", "qos": "long"}


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ("--cores 8 --resources gpu=1 a/b.json", "a/b.json --cores 8 --resources gpu=1"),
        ("--resources=gpu=2 a/b.json all", "a/b.json all --resources gpu=2"),
        ("--resources mem_mb=9000 a/b -n", "a/b --resources gpu=1 mem_mb=9000 -n"),
        ("--res=mem_mb=9000 --config gpu=3", "--res gpu=1 mem_mb=9000 --config gpu=3"),
        (
            "--config results_dir=/x/y seed=1 /x/y/z -n",
            "/x/y/z --config results_dir=/x/y seed=1 -n",
        ),
        ("--config seed=1 --directory a/b", "--config seed=1 --directory a/b"),
    ],
)
def test_the_launcher_frees_targets_and_keeps_the_limit_on_gpus(given, passed):
    assert mend(given.split()) == passed.split()


def test_run_finds_the_bundled_profile_unless_the_folder_has_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "start_snakemake", (started := []).append)
    run.run(["--profile", "profiles/slurm"])
    run.run(["--profile", "slurm"])
    (tmp_path / "profiles/slurm").mkdir(parents=True)
    run.run(["--profile=profiles/slurm"])
    last = [arguments[-1] for arguments in started]
    assert last == [str(PROJECT / "profiles/slurm"), "slurm", "--profile=profiles/slurm"]


def test_the_help_of_run_fits_a_screen_and_has_every_preset_and_only_real_targets(capsys):
    assert main(["run", "--help"]) == 0
    text = capsys.readouterr().out
    assert len(text.splitlines()) < 24
    assert max(map(len, text.splitlines())) <= 80
    assert "snakemake --help" in text
    for preset in (PROJECT / "resources/presets").glob("*.yaml"):
        assert f"\n  {preset.stem} " in text
    outputs = [path for rule in graph().rules.values() for path in rule.outputs.values()]
    patterns = [re.sub(r"{\w+}", r"\\w+", path) for path in outputs]
    for target in re.findall(r"results/\S+", text):
        assert any(re.fullmatch(pattern, target) for pattern in patterns), target


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("a/b --cores 8", (True, False, 1, [])),
        ("-np --resources mem_mb=9 gpu=2", (False, False, 2, [])),
        ("--profile profiles/slurm --until pool fetch", (True, True, 1, ["pool", "fetch"])),
        ("--profile=profiles/slurm -e local --dry-run", (False, False, 1, [])),
        ("--executor slurm-jobstep --target-jobs pool:key=a", (False, True, 1, [])),
    ],
)
def test_the_flags_that_the_rules_depend_on(arguments, expected, monkeypatch):
    monkeypatch.chdir(PROJECT)
    assert read_command_line(arguments.split()) == CommandLine(*expected)


@pytest.mark.parametrize(
    ("gpu", "site", "device", "expected"),
    [
        (False, {}, "auto", {"slurm_partition": "small"}),
        (True, {}, "cpu", {"slurm_partition": "small"}),
        (True, {}, "auto", {"slurm_partition": "big", "gres": "gpu:1"}),
        (True, {"gpu_type": "a100"}, "cuda", {"slurm_partition": "big", "gres": "gpu:a100:1"}),
        (
            True,
            {"gpu_type": "v100-32"},
            "cuda",
            {"slurm_partition": "big", "slurm_extra": "--gpus-per-node=v100-32:1"},
        ),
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

    def needs(on_slurm, attempt):
        asked = job_resources(config, on_slurm, 1000, 10, gpu)
        return {
            name: each(None, attempt) if callable(each) else each for name, each in asked.items()
        }

    assert needs(on_slurm=True, attempt=3) == COMMON | expected
    assert needs(on_slurm=False, attempt=1) == {"mem_mb": 1000, "runtime": 10} | dict.fromkeys(
        ["gpu"] * gpu, 1
    )


def test_a_misspelt_site_key_is_refused():
    with pytest.raises(LexSubConError, match="did you mean 'gpu_partition'"):
        load_config({"slurm": {"gpu-partition": "big"}})


def test_a_jobs_order_stays_text_and_goes_to_the_python_of_its_environment(tmp_path, monkeypatch):
    for name in ("our python", "python"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name}; cat")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "our python"))
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    text = "it's $(touch ran) `touch ran` %s \\\\n" * 9000
    script = shell_command(Order("rule", "stage", {"text": text}))
    for name, start in (("our python", ""), ("python", "CONDA_PREFIX=/activated; ")):
        done = subprocess.check_output(["bash"], input=start + script, cwd=tmp_path, text=True)
        used, order = done.split("\n", 1)
        assert (used, json.loads(order)["params"]) == (name, {"text": text})
    assert not (tmp_path / "ran").exists()


def test_a_stage_gets_its_params_by_name_and_in_their_types():
    def stage(job, *, labels: Labels, folder: Path):
        return labels.gold, folder

    labels = load_config({}).finetuning.labels.model_dump()
    assert with_params(stage, {"labels": labels, "folder": "a"})(None) == (1, Path("a"))
    for params, cause in (
        ({"labels": labels}, "takes folder, which is not among its rule's params"),
        ({"labels": labels, "folder": "a", "size": 1}, "no keyword argument for the param size"),
        ({"labels": labels, "folder": 3}, "the param folder of"),
    ):
        with pytest.raises(LexSubConError, match=cause):
            with_params(stage, params)
