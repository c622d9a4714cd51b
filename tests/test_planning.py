import shutil

import pytest

from lexsubcon.config import load_config
from lexsubcon.locations import PACKAGE
from lexsubcon.planning.codehash import code_hash
from lexsubcon.planning.plan import Plan

FEATURES = {"proposal", "gloss", "sentence", "validation"}
TRAINING = {"back_translation", "pairs", "finetune"}


def steps(dataset="ls07", **overrides):
    """The model and feature steps behind a dataset's metrics."""
    found, pending = {}, [Plan(load_config(overrides)).job(f"results/{dataset}/metrics.json")[0]]
    while pending:
        step = pending.pop()
        found[step.name] = step
        pending += step.upstream.values()
    return {name: found[name] for name in {"pool", *FEATURES, *TRAINING}}


def changed(before, after):
    return {name for name in before if before[name].key != after[name].key}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"weights": {"gloss": 0}, "shards": 9, "threads": 1, "device": "cpu"}, set()),
        ({"proposal": {"scale": "log"}}, {"proposal"}),
        ({"validation": {"layers": 2}}, {"validation"}),
        ({"candidates": {"count": 20}}, FEATURES),
        ({"pool": {"target_share": 1}}, {"pool", *FEATURES}),
        ({"limit": 50, "split": "dev"}, {"pool", *FEATURES}),
        ({"models": {"gloss_encoder": "lab/other"}}, {"gloss"}),
        ({"models": {"translator": {"fr_es": "lab/other"}}}, {"sentence", *TRAINING}),
        ({"finetuning": {"labels": {"other_sense": 0.5}}}, {"finetune", "sentence"}),
        ({"finetuning": {"dataset": "sample"}}, {"sentence", *TRAINING}),
        ({"window": 5}, {"pool", *FEATURES, *TRAINING}),
    ],
)
def test_a_setting_reaches_exactly_the_steps_that_depend_on_it(overrides, expected):
    assert changed(steps(), steps(**overrides)) == expected


def test_training_never_reads_the_test_split():
    planned = steps(split="all")
    assert planned["pool"].inputs["instances"].settings["splits"] == ["trial", "test"]
    for name in ("back_translation", "pairs"):
        assert planned[name].inputs["instances"].settings["splits"] == ["trial"]


def test_a_local_model_changed_in_place_is_a_new_model(tiny, tmp_path):
    folder = shutil.copytree(tiny.encoder, tmp_path / "model")
    before = steps(models={"gloss_encoder": str(folder)})
    shutil.copy(tiny.masked_lm / "model.safetensors", folder)
    assert changed(before, steps(models={"gloss_encoder": str(folder)})) == {"gloss"}


@pytest.mark.parametrize(
    ("file", "addition", "matters"),
    [
        ("models/batching.py", "LIMIT = 1", True),  # imported through the masked LM
        ("models/batching.py", "\n\n# a comment", False),
        ("models/translator.py", "LIMIT = 1", False),
        ("features/gloss.py", "LIMIT = 1", False),
        ("features/registry.py", "LIMIT = 1", False),
        ("config.py", "LIMIT = 1", False),
    ],
)
def test_the_code_hash_follows_imports(tmp_path, file, addition, matters):
    package = shutil.copytree(PACKAGE, tmp_path / "lexsubcon")
    modules = ("lexsubcon.stages.feature", "lexsubcon.features.validation")
    with (package / file).open("a") as source:
        source.write(addition)
    assert (code_hash(*modules, package=package) != code_hash(*modules)) == matters
