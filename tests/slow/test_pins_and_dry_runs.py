"""With real Snakemake and a local hub, and no job that runs a model."""

import shutil
from pathlib import Path

import pytest

from lexsubcon.models.pins import read_pins
from lexsubcon.workflow.planning.downloads import model_download, pin_file
from support.checkout import Checkout
from support.server import COMMIT

NEWER = "cd" * 20


def test_a_pin_outlasts_a_changed_rule_and_is_renewed_only_if_deleted(tmp_path, server):
    (model := tmp_path / "model").mkdir()
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        (model / name).write_text("{}")
    server.publish_model("lab/bert", model)
    checkout = Checkout(tmp_path, {"preset": "paper-small", "models": {"masked_lm": "lab/bert"}})
    env = {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
    download = model_download({"masked_lm": "lab/bert"})
    pins = pin_file(Path("results/cache"), download)

    def pinned():
        assert checkout.run(target=str(pins), env=env).rules == {"fetch"}
        return read_pins(tmp_path / pins)["masked_lm"].revision

    with checkout.edited("rules/common.smk", " | tee ", " |  tee "):  # as an earlier release
        assert pinned() == COMMIT
    snapshots = tmp_path / "hub/models--lab--bert/snapshots"
    shutil.copytree(snapshots / COMMIT, snapshots / NEWER)
    info = "/api/models/lab/bert"
    server.pages[info] = server.pages[info].replace(COMMIT.encode(), NEWER.encode())
    assert pinned() == COMMIT
    (tmp_path / pins).unlink()
    assert pinned() == NEWER


@pytest.mark.parametrize(("until", "is_needed"), [([], True), (["--until=candidates"], False)])
def test_a_dry_run_names_each_missing_file_that_the_run_would_need(tmp_path, until, is_needed):
    outside = {"features": {"a": "first.csv", "b": "second.csv"}}
    checkout = Checkout(tmp_path, {"features": ["learned"], "outside": outside})
    env = {"HF_HUB_OFFLINE": "1"}
    run = checkout.run(flags=["--dry-run", *until], env=env, succeeds=not is_needed)
    named = ["first.csv" in line and "second.csv" in line for line in run.messages]
    assert named == [True] * is_needed
    assert not (tmp_path / "results").exists()
