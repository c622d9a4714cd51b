import shutil
from dataclasses import replace

import pytest

from lexsubcon.config import load_config
from lexsubcon.config.library import library_config
from lexsubcon.config.ranker import RankerFile
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES


def test_strings_are_coerced_and_partial_sections_merge():
    spelt = {"weights": {"gloss": "-0.2"}, "models": {"translator": {"stand_in": "null"}}}
    config = load_config({"preset": "paper-small", "limit": "7", **spelt})
    assert config.weights == {"proposal": 0.05, "gloss": -0.2, "sentence": 1, "validation": 0.5}
    assert config.models.translator.stand_in is None
    assert config.models.translator.fr_es == "Helsinki-NLP/opus-mt-fr-es"
    assert config.limit == 7


def test_a_ranker_keeps_the_depth_that_it_was_built_with(tmp_path):
    named, usual = {"ranker": str(tmp_path / "ranker.json")}, load_config({})
    assert load_config(named).validation == usual.validation  # it is yet to be built
    stored = RankerFile.read(usual.ranker_file)
    replace(stored, settings={"validation.slot_depth": 0.25}).write(tmp_path / "ranker.json")
    assert load_config(named).validation.slot_depth == 0.25


def test_paper_has_no_stand_in():
    assert load_config({"preset": "paper"}).models.translator.stand_in is None


def test_only_the_listed_features_are_weighed():
    assert load_config({"preset": "paper", "features": ["gloss", "gloss"]}).weights == {
        "gloss": 0.05
    }


@pytest.mark.parametrize(
    ("named", "added"),
    [
        ({}, {}),
        ({"weights": {"gloss": 0.2, "proposal": 0}}, {"gloss": 0.2}),
        ({"ranker": "mine.json"}, {"learned": 1}),
        ({"ranker": "mine.json", "weights": {"learned": 2}}, {"learned": 2}),
        (
            {"adapters": {"folder": str(RESOURCES / "adapters/default")}},
            {"trained_slot": 0.3, "trained_proposal": 1.3},
        ),
        ({"adapters": {"folder": str(RESOURCES / "adapters/quick")}}, {}),
    ],
)
def test_a_weight_a_ranker_or_stored_adapters_bring_their_features_into_quick(named, added):
    config = load_config({"preset": "quick", **named}, pytest.fail)
    assert config.weights == {"one_pass": 1, **added}
    assert config.is_one_pass_alone == (not added)


def test_an_encoder_brings_in_its_feature():
    assert library_config("quick", {}, {}, has_encoder=True).features == ["one_pass", "sentence"]


def test_a_stored_one_pass_adapter_joins_the_default_beside_the_shipped_pair(tmp_path):
    shutil.copytree(RESOURCES / "adapters/quick", tmp_path, dirs_exist_ok=True)
    config = load_config({"adapters": {"folder": str(tmp_path)}})
    assert (config.weights["one_pass"], config.adapter_file("one_pass").parent) == (1, tmp_path)
    assert config.adapter_files() == load_config({}).adapter_files()


@pytest.mark.parametrize(
    "named", [{"window": 5}, {"pool": {"noise": 1}}, {"models": {"masked_lm": "lab/other"}}]
)
def test_a_setting_that_the_one_pass_model_never_reads_gets_a_warning(named):
    warnings = []
    load_config({"preset": "quick", "candidates": {"count": 9}, **named}, warnings.append)
    assert [each.split("'")[1].split(".")[0] for each in warnings] == list(named)


def test_the_one_pass_adapter_is_refused_for_another_model():
    with pytest.raises(LexSubConError, match="roberta-large, not lab/other"):
        load_config({"models": {"one_pass": "lab/other"}}).check_one_pass_models()


def test_naming_an_outside_feature_is_enough_to_use_it():
    named = {"features": ["learned"], "outside": {"features": {"a": "a.csv", "b": "b.csv"}}}
    assert load_config({**named, "weights": {"b": 2}}).weights == {"learned": 1, "a": 1, "b": 2}


@pytest.mark.parametrize(
    ("models", "left"),
    [
        ({"slot_encoder": "lab/other"}, ["trained_proposal"]),
        ({"masked_lm": "lab/other"}, ["trained_slot"]),
        ({"senses": "lab/other"}, ["trained_slot"]),
        ({"trained_slot": "lab/a", "trained_proposal": "lab/b"}, []),
    ],
)
def test_an_adapter_for_another_model_is_left_out_with_a_warning(models, left):
    warnings = []
    config = load_config({"models": models, "weights": {"trained_slot": 2}}, warnings.append)
    assert config.trained() == left
    assert config.proposes == ("trained_proposal" in left)
    assert len(warnings) == 2 - len(left)
    assert all("is left out" in each and "not lab/" in each for each in warnings)


def test_a_base_model_that_is_named_or_pinned_keeps_its_adapter():
    models = {"masked_lm": "lab/other", "trained_proposal": "FacebookAI/roberta-base"}
    models["slot_encoder"] = "sentence-transformers/all-mpnet-base-v2@main"
    assert len(load_config({"models": models}, pytest.fail).trained()) == 2


def test_an_outside_feature_keeps_a_name_that_we_took_later():
    config = load_config({"outside": {"features": {"trained_proposal": "a.csv"}}})
    assert (config.weights["trained_proposal"], config.proposes) == (1, False)
    assert config.trained() == ["trained_slot"]


@pytest.mark.parametrize(
    ("weights", "weighted"),
    [
        ({"gloss": 1}, ["gloss"]),
        ({"gloss": 1, "trained_slot": 1}, ["gloss", "trained_slot"]),
        ({}, ["trained_slot", "trained_proposal"]),
    ],
)
def test_turning_from_learned_to_other_features_leaves_the_trained_ones_too(weights, weighted):
    config = load_config({"weights": {"learned": 0, **weights}})
    assert [name for name, weight in config.weights.items() if weight] == weighted


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"wieghts": {}}, r"unknown config key 'wieghts' \(did you mean 'weights'"),
        ({"models": {"translator": {"en_de": "x"}}}, "key 'models.translator.en_de'"),
        ({"weights": {"glos": 1}}, "'weights': unknown feature 'glos'"),
        ({"weights": {"gloss": "nan"}}, "'weights.gloss' is 'nan'"),
        ({"weights": 3}, "'weights' is 3"),
        ({"preset": "paper", "weights": {"learned": 1}}, "learned needs 'pool.mode' wide and"),
        ({"models": {"causal_lm": "gpt2"}}, "unknown config key 'models.causal_lm'"),
        ({"features": []}, "'features' is"),
        ({"preset": "../config"}, "unknown preset .* paper, paper-large, paper-small"),
        ({"split": "train"}, "'split' is 'train'"),
        ({"limit": 0}, "'limit' is 0"),
        ({"preset": "paper", "candidates": {"count": 99}}, "raise 'pool.proposals'"),
        ({"validation": {"mode": "exact"}}, "learned needs 'pool.mode' wide and"),
        ({"preset": "paper", "features": ["learned"]}, "learned needs 'pool.mode' wide and"),
        ({"features": ["gloss", "sentence"]}, "every weight is 0"),
        ({"datasets": {"LS07": {"sentences": "a", "gold": "b"}}}, "name 'LS07' is taken"),
        ({"datasets": {"../up": {"sentences": "a", "gold": "b"}}}, "not one word"),
        ({"datasets": {"mine": {"sentences": "a"}}}, "either table, or sentences and gold"),
        ({"datasets": {"mine": {"sentences": "a", "gold": "b", "x": 1}}}, "'datasets.mine.x'"),
        ({"outside": {"features": {"gloss": "a.csv"}}}, "name 'gloss' is taken"),
        ({"outside": {"features": {"score": "a.csv"}}}, "name 'score' is taken"),
        ({"outside": {"features": {"../up": "a.csv"}}}, "not one word"),
        ({"finetuning": {"dataset": "mine"}}, "'finetuning.dataset'"),
    ],
)
def test_a_mistake_gets_one_line_that_names_the_key(overrides, message):
    with pytest.raises(LexSubConError, match=message) as caught:
        load_config(overrides)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("pool", [{"strategy": "mask"}, {"relatives": False}, {"dropout": 0.5}])
def test_the_wide_pool_refuses_settings_that_it_would_ignore(pool):
    with pytest.raises(LexSubConError, match=r"needs 'pool\.mode' mixup"):
        load_config({"pool": pool})


def test_a_config_beyond_its_preset_gives_the_same_run():
    given = {
        "preset": "large",
        "limit": 7,
        "finetuning": {"labels": {"wrong": None}},
        "datasets": {"mine": {"table": "a.csv"}},
    }
    config = load_config({**given, "threads": 8, "window": 12})
    assert config.beyond_preset() == given
    outside = load_config({"outside": {"features": {"short": "a.csv"}}, "weights": {"short": 2}})
    assert load_config({**outside.beyond_preset(), "weights": outside.weights}) == outside
