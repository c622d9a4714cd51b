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
    named, usual = {"ranker": str(tmp_path / "ranker.json")}, load_config({"features": ["learned"]})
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


@pytest.mark.parametrize(
    "named", [{"window": 5}, {"pool": {"noise": 1}}, {"models": {"masked_lm": "lab/other"}}]
)
def test_a_setting_that_the_one_pass_model_never_reads_gets_a_warning(named):
    warnings = []
    load_config({"preset": "quick", "candidates": {"count": 9}, **named}, warnings.append)
    assert [each.split("'")[1].split(".")[0] for each in warnings] == list(named)


@pytest.mark.parametrize("named", [{"pool": {"mix_window": 2}}, {"adapters": {"proposals": 5}}])
def test_so_does_one_that_only_the_wide_pool_reads(named):
    warnings = []
    load_config(named, warnings.append)
    load_config({**named, "features": ["trained_proposal"]}, pytest.fail)
    assert len(warnings) == 1


@pytest.mark.parametrize("feature", ["one_pass", "trained_slot", "trained_proposal"])
def test_an_adapter_is_refused_for_another_model(feature):
    load_config(
        {"models": {feature: f"{getattr(load_config({}).models, feature)}@main"}}
    ).check_adapters(feature)
    with pytest.raises(LexSubConError, match=f"adapter of {feature} is for .*, not lab/other"):
        load_config({"models": {feature: "lab/other"}}).check_adapters(feature)


def test_every_feature_of_the_default_counts():
    weights = load_config({}).weights
    assert set(weights) == {"proposal", "gloss", "sentence", "validation", "one_pass"}
    assert min(weights.values()) > 0


@pytest.mark.parametrize("preset", ["quick", "default", "paper-small"])
def test_learned_brings_the_settings_of_its_ranker_into_any_preset(preset):
    config = load_config({"preset": preset, "features": ["learned"]}, pytest.fail)
    assert config.learns
    assert config.ranker_settings() == RankerFile.read(config.ranker_file).settings
    assert load_config({"preset": preset, "features": ["learned"], "window": 8}).window == 8


def test_naming_an_outside_feature_is_enough_to_use_it():
    named = {"features": ["learned"], "outside": {"features": {"a": "a.csv", "b": "b.csv"}}}
    assert load_config({**named, "weights": {"b": 2}}).weights == {"learned": 1, "a": 1, "b": 2}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"wieghts": {}}, r"unknown config key 'wieghts' \(did you mean 'weights'"),
        ({"models": {"translator": {"en_de": "x"}}}, "key 'models.translator.en_de'"),
        ({"weights": {"glos": 1}}, "'weights': unknown feature 'glos'"),
        ({"weights": {"gloss": "nan"}}, "'weights.gloss' is 'nan'"),
        ({"weights": 3}, "'weights' is 3"),
        ({"pool": {"mode": "mixup"}, "weights": {"learned": 1}}, "learned needs 'pool.mode' wide"),
        ({"models": {"causal_lm": "gpt2"}}, "unknown config key 'models.causal_lm'"),
        ({"features": []}, "'features' is"),
        ({"preset": "../config"}, "unknown preset .* paper, paper-large, paper-small"),
        ({"split": "train"}, "'split' is 'train'"),
        ({"limit": 0}, "'limit' is 0"),
        ({"preset": "paper", "candidates": {"count": 99}}, "raise 'pool.proposals'"),
        ({"preset": "large", "validation": {"mode": "exact"}}, "learned needs 'pool.mode' wide"),
        ({"features": ["gloss"], "weights": {"gloss": 0}}, "every weight is 0"),
        ({"datasets": {"LS07": {"sentences": "a", "gold": "b"}}}, "name 'LS07' is taken"),
        ({"datasets": {"../up": {"sentences": "a", "gold": "b"}}}, "not one word"),
        ({"datasets": {"mine": {"sentences": "a"}}}, "either table, or sentences and gold"),
        ({"datasets": {"mine": {"sentences": "a", "gold": "b", "x": 1}}}, "'datasets.mine.x'"),
        ({"outside": {"features": {"gloss": "a.csv"}}}, "name 'gloss' is taken"),
        ({"outside": {"features": {"trained_slot": "a.csv"}}}, "name 'trained_slot' is taken"),
        ({"datasets": {"tsar2022": {"table": "a.csv"}}}, "name 'tsar2022' is taken"),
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
        load_config({"preset": "large", "pool": pool})


def test_a_config_beyond_its_preset_gives_the_same_run():
    given = {
        "preset": "large",
        "limit": 7,
        "finetuning": {"labels": {"wrong": None}},
        "datasets": {"mine": {"table": "a.csv"}},
    }
    config = load_config({**given, "threads": 8, "seed": 0})
    assert config.beyond_preset() == given
    outside = load_config({"outside": {"features": {"short": "a.csv"}}, "weights": {"short": 2}})
    assert load_config({**outside.beyond_preset(), "weights": outside.weights}) == outside
