"""What was written for a released commit still runs, and what it stored still opens."""

import inspect
import json
import runpy
import shutil
from operator import attrgetter

import polars as pl
import pytest
import yaml

import lexsubcon
from lexsubcon.cli.main import main
from lexsubcon.config import load_config
from lexsubcon.config.library import find_encoder
from lexsubcon.config.ranker import RankerFile
from lexsubcon.core.schemas import as_instances
from lexsubcon.io import tables
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features import learned, sentence
from lexsubcon.substitution.features.items import make_items
from support import PROJECT
from support.checkout import Checkout

RELEASE = PROJECT / "tests/released/9101dc9"
INTERFACE = yaml.safe_load((RELEASE / "interface.yaml").read_text())


@pytest.fixture
def run_folder(tmp_path, monkeypatch):
    shutil.unpack_archive(RELEASE / "results.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "results/sample"


@pytest.mark.parametrize(("name", "released"), INTERFACE["calls"].items())
def test_each_call_keeps_its_arguments_and_any_new_one_has_a_default(name, released):
    parameters = inspect.signature(attrgetter(name)(lexsubcon)).parameters.values()
    now = [p.name + f"={p.default!r}" * (p.default is not p.empty) for p in parameters]
    now = [each for each in now if each != "self"]
    # CHANGELOG.md has this one change of a default.
    assert now[: len(released)] == [each.replace("='default'", "='quick'") for each in released]
    assert all("=" in each for each in now[len(released) :])


@pytest.mark.parametrize("command", [name for name, flags in INTERFACE["flags"].items() if flags])
def test_each_command_keeps_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(INTERFACE["flags"][command].split()) <= set(capsys.readouterr().out.split())


def test_its_program_runs_on_its_encoder_and_ranker(run_folder):
    assert runpy.run_path(str(RELEASE / "program.py"))["variant"].changes


def test_its_config_leads_to_its_targets_and_rules_over_its_results_folder(run_folder, tmp_path):
    config = yaml.safe_load((RELEASE / "config.yaml").read_text())
    config |= {"datasets": {"mine": {"table": "in.txt"}}, "augment": {"more": {"table": "in.txt"}}}
    (tmp_path / "in.txt").write_text("A *big* dog.\n")
    checkout = Checkout(tmp_path, config)
    targets = " ".join(f"results/{name}" for name in INTERFACE["targets"])
    run = checkout.run(target=targets, flags=["--dry-run", "--forcerun", *INTERFACE["rules"][1:]])
    assert f"output: {INTERFACE['bert_pins']}" in run.log
    assert {"metrics", "tune", "augmented", "similarity_report"} <= run.rules


def test_its_ranker_still_gets_every_layer_of_the_slot_encoder(run_folder):
    named = {"ranker": str(run_folder / "ranker.json")}
    assert load_config(named).validation.slot_depth == 1
    shallow = load_config({**named, "validation": {"slot_depth": 0.5}})
    mismatches = RankerFile.read(shallow.ranker_file).mismatches({}, shallow.ranker_settings())
    assert "validation.slot_depth 1.0, not 0.5" in mismatches


def test_its_tables_open_whole(run_folder):
    paths = list(run_folder.rglob("*.parquet"))
    assert len(paths) == 18
    for path in paths:
        assert tables.read(path).equals(pl.read_parquet(path))
        assert "instances" in tables.read_provenance(path)


def test_compare_gives_its_runs_own_figures(run_folder, capsys):
    arguments = ["compare", "--dataset=sample", "--limit=2", "--format=csv", str(run_folder)]
    assert main(arguments) == 0
    figures = dict(pl.read_csv(capsys.readouterr().out.encode())["metric", "value"].rows())
    for name in ("metrics.json", "gap.json"):
        stored = json.loads((run_folder / name).read_text())["metrics"]
        assert {metric: figures.get(metric) for metric in stored} == stored


@pytest.mark.parametrize(("name", "feature"), [("learned", learned), ("sentence", sentence)])
def test_its_ranker_and_its_encoder_give_the_scores_that_they_gave(run_folder, name, feature):
    instances = as_instances(tables.read(run_folder / "instances.parquet"))
    read = {
        "candidates": tables.read(run_folder / "candidates.parquet"),
        "validation": tables.read(run_folder / "features/validation.parquet"),
    }
    models, files = (
        {"finetuned_encoder": find_encoder(run_folder)},
        {"ranker": run_folder / "ranker.json"},
    )
    items = make_items([each.window(12) for each in instances], read)
    scores = feature.score(items, Toolkit(models, "cpu", None, "int8", files))["score"]
    stored = tables.read(run_folder / f"features/{name}.parquet")["score"]
    assert stored.std() > 0.01
    assert scores.to_list() == pytest.approx(stored.to_list(), abs=0.003)
