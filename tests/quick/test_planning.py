"""What the Snakefile's rules lead to, and which change gives which step a new key."""

import json
import shutil
from pathlib import Path

import pytest

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.benchmark.datasets.swords import read_targets
from lexsubcon.config import load_config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.manifest import Split
from workflow_graph import graph, planned

FEATURES = {"proposal", "gloss", "sentence", "validation"}
TRAINING = {"back_translation", "pairs", "finetune"}


def steps(preset="paper-small", **overrides):
    """The model and feature steps behind LS07's metrics."""
    wanted = {"pool", "learned", "word_table", "gloss_table", *FEATURES, *TRAINING}
    found = reversed(planned("metrics", "ls07", preset=preset, **overrides))
    return {step.rule: step for step in found if step.rule in wanted}


def wide_steps(**overrides):
    return steps("default", features=["learned", *sorted(FEATURES)], **overrides)


def first(rule, found):
    return next(step for step in found if step.rule == rule)


def splits_read(step):
    return [split["sentences"]["path"] for split in step.params["splits"]]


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
        ({"pool": {"mix_window": 3}}, set()),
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
        ({"pool": {"mix_window": None}}, {"pool", "learned", "pairs", "finetune", *FEATURES}),
        ({"models": {"sentence_encoder": "lab/other"}}, {"finetune", "sentence"}),
        ({"models": {"slot_encoder": "lab/other"}}, {"validation", "learned"}),
        ({"gloss": {"context": "substituted"}}, {"gloss"}),
        ({"finetuning": {"back_translations": 5}}, {"sentence", *TRAINING}),
    ],
)
def test_so_it_does_with_the_wide_pool(overrides, expected):
    before = wide_steps()
    assert set(before) == {"pool", "learned", "word_table", "gloss_table", *FEATURES, *TRAINING}
    assert changed(before, wide_steps(**overrides)) == expected


def test_a_ranker_counts_by_its_content(tmp_path):
    copy = shutil.copy(RESOURCES / "ranker.json", tmp_path)
    assert changed(wide_steps(), wide_steps(ranker=copy)) == set()
    Path(copy).write_text("{}")
    assert changed(wide_steps(), wide_steps(ranker=copy)) >= {"learned", *FEATURES}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_training_never_reads_the_test_split(preset):
    found = planned("metrics", "ls07", preset=preset, split="all")
    training = first("finetune", found).behind
    read = {path for step in training if step.rule == "instances" for path in splits_read(step)}
    assert read == {"ls07/lst_trial.preprocessed"}
    assert "ls07/lst_test.preprocessed" in splits_read(first("instances", found))


def test_the_ranker_is_trained_without_a_test_split_a_ranker_or_the_finetuned_encoder():
    found = planned("train_ranker", "coinco", split="test")
    (instances,) = (step for step in found if step.rule == "instances")
    assert splits_read(instances) == ["coinco/coinco_dev.no_problematic.preprocessed"]
    assert not any(step.given or step.rule in TRAINING for step in found)


def test_the_adapter_is_trained_on_the_corpus_and_the_training_split_alone():
    found = planned("adapters", "coinco", split="test")
    (instances,) = (step for step in found if step.rule == "instances")
    assert splits_read(instances) == ["coinco/coinco_dev.no_problematic.preprocessed"]
    assert instances.params["splits"][0]["not_for_training"]
    given = {path for step in found for path in step.given.values()}
    assert given == set((RESOURCES / "corpus/en").glob("*.txt"))


def test_a_weight_reruns_only_the_ranking_and_the_papers_system_shares_every_table():
    before, after = (planned("metrics", "ls07", weights={"gloss": each}) for each in (0.3, 0.7))
    assert {s.rule for s in after if s.key not in {e.key for e in before}} == {"rank", "metrics"}
    assert {s.rule for s in before[0].behind - first("rank", before).behind} == {
        "rank",
        "merge",
        "gold",
    }


def test_weights_are_tuned_on_the_share_that_the_one_pass_adapter_left_out(tmp_path):
    shutil.copytree(RESOURCES / "adapters/quick", tmp_path, dirs_exist_ok=True)
    record = json.loads((tmp_path / "record.json").read_text())

    def tuning(dataset, share):
        (tmp_path / "record.json").write_text(
            json.dumps(record | {"settings": {"tuning_share": share}})
        )
        return planned("tune", dataset, adapters={"folder": str(tmp_path)})

    found = tuning("coinco", 0.1)
    held_out = first("tuning_share", found)
    assert held_out.params["share"] == 0.1
    assert all(first(rule, found).made["instances"][0] is held_out for rule in ("tune", "one_pass"))
    assert "tuning_share" not in {step.rule for step in tuning("ls07", 0.1)}
    with pytest.raises(LexSubConError, match="one_pass was trained on all of coinco"):
        tuning("coinco", 0)


def test_they_are_not_tuned_on_what_another_adapter_was_trained_on():
    assert planned("tune", "ls07", features=["trained_slot"])
    with pytest.raises(LexSubConError, match="trained_slot was trained on all of coinco"):
        planned("tune", "coinco", features=["trained_slot"])


def test_quick_runs_no_other_model_and_beside_others_it_offers_its_proposals():
    alone = planned("metrics", "ls07", preset="quick")
    assert {step.rule for step in alone if step.runs_models} == {"one_pass_pool", "one_pass"}
    beside = planned("metrics", "ls07", preset="quick", weights={"learned": 1})
    for rule in ("pool", "candidates"):
        assert first(rule, beside).made["proposals"][0].key == first("one_pass_pool", alone).key


def test_an_adapter_counts_by_its_content(tmp_path):
    def keys():
        found = planned("metrics", "ls07", adapters={"folder": str(tmp_path)})
        return {rule: first(rule, found).key for rule in ("pool", "trained_slot")}

    shutil.copytree(RESOURCES / "adapters/default", tmp_path, dirs_exist_ok=True)
    before, shipped = (
        keys(),
        planned("metrics", "ls07", weights={"trained_slot": 1, "trained_proposal": 1}),
    )
    assert before["trained_slot"] == first("trained_slot", shipped).key
    (tmp_path / "trained_slot.safetensors").write_text("retrained")
    assert [before[rule] == key for rule, key in keys().items()] == [True, False]


def test_training_leaves_out_what_swords_test_took_from_coinco(benchmark_data, monkeypatch):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))

    def ids(rule, **overrides):
        params = first("instances", planned(rule, "coinco", **overrides)).params
        (split,) = params["splits"]
        return {row["instance"] for row in read_split(Split(**split), params["encoding"])}

    training, dev, test = ids("train_ranker"), ids("metrics", split="dev"), ids("metrics")
    assert (len(training), len(dev), len(test)) == (4606, 5388, 10027)
    assert dev - training == set(
        (benchmark_data / "coinco/ids_in_swords_test.txt").read_text().split()
    )
    # SWORDS dev has the same format, and was drawn from CoInCo test.
    targets = read_targets(benchmark_data / "swords/swords-v1.1_dev.json.gz").values()
    assert len({name for each in targets for name in each.coinco_ids} & test) > 350


def test_nothing_can_be_trained_on_swords():
    with pytest.raises(LexSubConError, match="nothing may be trained on swords"):
        planned("train_ranker", "swords")
    with pytest.raises(LexSubConError, match="nothing may be trained on swords"):
        planned("metrics", "ls07", finetuning={"dataset": "swords"})


@pytest.mark.parametrize(("asked", "split"), [(None, "dev"), ("test", "test")])
def test_swords_is_scored_on_dev_unless_test_is_asked_for(asked, split):
    found = planned("metrics", "swords", split=asked)
    assert found[0].params["scope"]["split"] == split
    assert splits_read(first("instances", found)) == [f"swords/swords-v1.1_{split}.json.gz"]


@pytest.mark.parametrize(
    ("table", "overrides", "cause"),
    [
        ("in.txt", {"weights": {"sentence": 0.9}}, "has no fine-tuned encoder"),
        ("gone.txt", {}, "gone.txt"),
    ],
)
def test_a_table_that_cannot_be_augmented_stops_only_its_own_targets(
    tmp_path, table, overrides, cause
):
    (tmp_path / "in.txt").write_text("A big dog.")
    augment = {"more": {"table": str(tmp_path / table)}}
    found = graph(augment=augment, **overrides)
    with pytest.raises(LexSubConError, match=cause):
        found.job("augmented", {"augmented": "more", "suffix": "csv"})
    assert "metrics" in {step.rule for step in found.every_result()}


def test_a_users_table_is_hashed_once_for_all_targets(tmp_path, monkeypatch):
    (table := tmp_path / "in.txt").write_text("A *big* dog.")
    hashed = []
    monkeypatch.setattr("lexsubcon.workflow.planning.graph.sha256", hashed.append)
    found = graph(datasets={"mine": {"table": str(table)}})
    for rule in ("metrics", "report", "substitutes"):
        found.job(rule, {"dataset": "mine"})
    assert hashed.count(table) == 1


def test_a_local_model_changed_in_place_is_a_new_model(tmp_path):
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("old")
    before = steps(models={"gloss_encoder": str(tmp_path)})
    (tmp_path / "model.safetensors").write_text("retrained")
    assert changed(before, steps(models={"gloss_encoder": str(tmp_path)})) == {"gloss"}


def test_a_job_finds_its_run_from_its_output_alone():
    """As on a cluster's node, which is told no target."""
    for step in (steps("default")["finetune"], first("pool", planned("gap", "coinco"))):
        shard = f"{step.shards}-of-{step.shards}"
        found, number = graph().job(step.rule, {"key": step.key, "shard": shard})
        assert found.order(number, 1) == step.order(step.shards, 1)


@pytest.mark.parametrize("keys", [{"features": list(load_config({}).declared_features())}, {}])
def test_the_library_reads_for_each_feature_what_its_rule_does(keys):
    config, found = load_config(keys), planned("metrics", "ls07", **keys)
    module, options = config.pool_builder()
    runners = {"window": config.window, "precision": config.precision}
    assert first("pool", found).params == {"build": f"{module}.build_pool", **options, **runners}
    skipped = ("models", "adapters")
    for name in config.features:
        feature, step = config.declared_features()[name], first(name, found)
        params = {key: each for key, each in step.params.items() if key not in runners}
        assert params == {"score": f"{feature.module}.score", **config.options(feature)}
        inputs = {part for part in (*step.made, *step.given) if not part.startswith(skipped)}
        unlisted = {"instances", "candidates", "wordnet", "gloss_table"}
        assert inputs - unlisted == {*feature.tables, *feature.files} - unlisted
        models = [each for part, (each, _) in step.made.items() if part.startswith("models")]
        downloads = (each.params.get("download", {}).get("names") for each in models)
        roles = [role for names in downloads for role in names or ["finetuned_encoder"]]
        # The proposer runs in the pool's stage.
        assert roles == ([] if name == "trained_proposal" else list(feature.models))
