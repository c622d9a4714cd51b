import shutil
from pathlib import Path

import pytest

from lexsubcon.config import load_config
from lexsubcon.datasets.swords import read_targets
from lexsubcon.errors import LexSubConError
from lexsubcon.locations import PACKAGE, RESOURCES
from lexsubcon.planning.codehash import code_hash
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.targets import plan_every_target
from lexsubcon.stages.instances import read_splits

FEATURES = {"proposal", "gloss", "sentence", "validation"}
TRAINING = {"back_translation", "pairs", "finetune"}


def behind(target, **overrides):
    """Every step that leads to a target, nearest first."""
    found = [Plan(load_config(overrides)).job(f"results/{target}")[0]]
    for step in found:
        found += [each for each in step.upstream.values() if each not in found]
    return found


def steps(preset="paper-small", **overrides):
    """The model and feature steps behind LS07's metrics."""
    wanted = {"pool", "learned", "word_table", "gloss_table", *FEATURES, *TRAINING}
    found = reversed(behind("ls07/metrics.json", preset=preset, **overrides))
    return {step.name: step for step in found if step.name in wanted}


def splits_read(step):
    return [split["sentences"]["path"] for split in step.settings["splits"]]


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


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"weights": {"gloss": 1, "learned": -1}, "standardise": False, "shards": 9}, set()),
        ({"seed": 1}, {"finetune", "sentence"}),
        ({"models": {"sentence_encoder": "lab/other"}}, {"finetune", "sentence"}),
        ({"models": {"slot_encoder": "lab/other"}}, {"validation", "learned"}),
        ({"gloss": {"context": "substituted"}}, {"gloss"}),
        ({"finetuning": {"back_translations": 5}}, {"sentence", *TRAINING}),
    ],
)
def test_so_it_does_in_the_default_preset(overrides, expected):
    before = steps("default")
    assert set(before) == {"pool", "learned", "word_table", "gloss_table", *FEATURES, *TRAINING}
    assert changed(before, steps("default", **overrides)) == expected


def test_a_ranker_counts_by_its_content(tmp_path):
    copy = shutil.copy(RESOURCES / "ranker.json", tmp_path)
    assert changed(steps("default"), steps("default", ranker=copy)) == set()
    Path(copy).write_text("{}")
    assert changed(steps("default"), steps("default", ranker=copy)) >= {"learned", *FEATURES}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_training_never_reads_the_test_split(preset):
    planned = behind("ls07/metrics.json", preset=preset, split="all")
    training = [step for step in planned if step.name == "finetune"]
    for step in training:
        training += step.upstream.values()
    read = {path for step in training if step.name == "instances" for path in splits_read(step)}
    assert read == {"ls07/lst_trial.preprocessed"}
    assert "ls07/lst_test.preprocessed" in splits_read(planned[1].inputs["shards"])


def test_the_ranker_is_trained_without_a_test_split_a_ranker_or_the_finetuned_encoder():
    planned = behind("coinco/ranker.json", split="test")
    (instances,) = (step for step in planned if step.name == "instances")
    assert splits_read(instances) == ["coinco/coinco_dev.no_problematic.preprocessed"]
    assert not any(step.files or step.name in TRAINING for step in planned)


def test_training_leaves_out_what_swords_test_took_from_coinco(benchmark_data, monkeypatch):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))

    def ids(target, **overrides):
        step = next(s for s in behind(f"coinco/{target}", **overrides) if s.name == "instances")
        return {row["instance"] for row in read_splits(step.settings)}

    training, dev, test = (
        ids("ranker.json"),
        ids("instances.parquet", split="dev"),
        ids("instances.parquet"),
    )
    assert (len(training), len(dev), len(test)) == (4606, 5388, 10027)
    assert dev - training == set(
        (benchmark_data / "coinco/ids_in_swords_test.txt").read_text().split()
    )
    # SWORDS dev has the same format, and was drawn from CoInCo test.
    targets = read_targets(benchmark_data / "swords/swords-v1.1_dev.json.gz").values()
    assert len({name for each in targets for name in each.coinco_ids} & test) > 350


def test_nothing_can_be_trained_on_swords():
    with pytest.raises(KeyError):
        behind("swords/ranker.json")
    with pytest.raises(LexSubConError, match="nothing may be trained on swords"):
        behind("ls07/metrics.json", finetuning={"dataset": "swords"})


@pytest.mark.parametrize(("asked", "split"), [(None, "dev"), ("test", "test")])
def test_swords_is_scored_on_dev_unless_test_is_asked_for(asked, split):
    planned = behind("swords/metrics.json", split=asked)
    assert planned[0].settings["split"] == split
    assert splits_read(planned[1].inputs["shards"]) == [f"swords/swords-v1.1_{split}.json.gz"]


@pytest.mark.parametrize(
    ("table", "overrides", "cause"),
    [
        ("in.txt", {"preset": "paper-small"}, "needs the feature learned"),
        ("in.txt", {"weights": {"sentence": 1}}, "has no fine-tuned encoder"),
        ("gone.txt", {}, "gone.txt"),
    ],
)
def test_a_table_that_cannot_be_augmented_stops_only_its_own_targets(
    tmp_path, table, overrides, cause
):
    (tmp_path / "in.txt").write_text("A big dog.")
    augment = {"more": {"table": str(tmp_path / table)}}
    plan = plan_every_target(load_config({"augment": augment, **overrides}))
    assert cause in plan.refusals["results/more/augmented.csv"]
    assert plan.target("ls07", "metrics.json").name == "metrics"


def test_a_users_table_is_hashed_once_for_all_targets(tmp_path, monkeypatch):
    (table := tmp_path / "in.txt").write_text("A *big* dog.")
    hashed = []
    monkeypatch.setattr("lexsubcon.planning.steps.sha256", lambda path: hashed.append(path) or "")
    plan_every_target(load_config({"datasets": {"mine": {"table": str(table)}}}))
    assert hashed.count(table) == 1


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
