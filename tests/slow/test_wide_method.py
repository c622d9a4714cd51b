"""The default method in one process, on its real models and the shipped ranker."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.config import load_config
from lexsubcon.config.adapters import TRAINED_PAIR
from lexsubcon.config.features import PAPER_FEATURES
from lexsubcon.config.ranker import RankerFile
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import tables
from lexsubcon.models.hub import find_model
from lexsubcon.models.int8.vectors import Vectors
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates.wide_passes import read_target
from lexsubcon.substitution.candidates.word_table import describe, vocabularies
from lexsubcon.substitution.glosses import embed_glosses, tabulate_glosses
from lexsubcon.substitution.method import compute_tables, rank_instances, rank_tables
from lexsubcon.substitution.ranker.applying import Ranker, pool_rows
from support import MINILM, marked

CONFIG = load_config({"features": [*PAPER_FEATURES, "learned", *TRAINED_PAIR]})
LEARNED = load_config({"features": ["learned"]})
BRIGHT = marked("She is a *bright* student.", "bright.a", "student")
LAMP = marked("The lamp was far too *bright* for my eyes.", "bright.a", "lamp")
CANCELLED = marked("They *cancelled* the match.", "cancel.v")
QUICKLY = marked("Type [MASK] or [SEP] *quickly*", "quickly.r")
YEETED = marked("*Yeeted*", "yeet.v")
INSTANCES = [BRIGHT, LAMP, CANCELLED, QUICKLY, YEETED]


@pytest.fixture(scope="module")
def toolkit():
    return open_toolkit(CONFIG, encoder=find_model(MINILM).folder())


@pytest.fixture(scope="module")
def together(toolkit):
    return compute_tables(INSTANCES, toolkit, CONFIG, CONFIG.features)


@pytest.mark.parametrize(("window", "is_seen"), [(4, False), (5, True), (None, True)])
def test_the_mix_reading_sees_only_its_window(toolkit, window, is_seen):
    texts = [f"The {noun} that we saw was *bright* today." for noun in ("lamp", "student")]
    one, other = read_target([marked(each, "bright.a") for each in texts], toolkit, 0.25, 0, window)
    assert np.array_equal(one["mix"], other["mix"]) != is_seen
    assert not np.array_equal(one["concat"], other["concat"])


def test_the_ranking_follows_the_sense(toolkit):
    ranking = rank_instances(INSTANCES, toolkit, LEARNED)
    best = dict(ranking.filter(pl.col("rank") <= 4).group_by("instance").agg("candidate").rows())
    assert {"intelligent", "smart"} <= set(best["student"])
    assert not {"intelligent", "smart", "dark"} & set(best["lamp"])
    assert "rapidly" in best["quickly.r"]
    assert ranking.group_by("instance").len()["len"].to_list() == [CONFIG.candidates.count] * 5
    assert not ranking.filter(instance="cancel.v", candidate="cancel").height
    assert ranking.filter(candidate="call off")["word"].to_list() == ["called off"]


def test_an_items_tables_are_the_same_alone_and_in_any_batch(toolkit, together):
    for batches in ([[each] for each in INSTANCES], [INSTANCES[:1:-1], INSTANCES[1::-1]]):
        parts = [compute_tables(batch, toolkit, CONFIG, CONFIG.features) for batch in batches]
        for name, table in together.items():
            found = pl.concat(part[name] for part in parts)
            ordered = (each.sort("instance", maintain_order=True) for each in (found, table))
            assert_frame_equal(*ordered, rel_tol=0, abs_tol=1e-6)


def test_a_given_candidate_is_never_pruned_and_scores_the_same_among_any_others(toolkit):
    config = load_config(
        {"features": CONFIG.features, "weights": dict.fromkeys(CONFIG.features, 1)}
    )

    def scores(*given):
        ranking = rank_instances([replace(CANCELLED, given=given)], toolkit, config)
        return dict(ranking.select("candidate", "score").iter_rows())

    free = scores()
    given = scores("call off", "zzxq", "devour", "eat", "cancel", "eat")
    assert set(given) == {"call off", "zzxq", "devour", "eat", "cancel"}
    assert given["call off"] == pytest.approx(free["call off"], abs=1e-6)
    assert given["call off"] > max(given["zzxq"], given["devour"], given["eat"])
    for word in ("zzxq", "devour", "eat"):
        assert word not in free
        assert scores(word) == pytest.approx({word: given[word]}, abs=1e-6)


def test_the_large_preset_demotes_a_contradiction_and_reorders_only_the_best(toolkit):
    config = load_config({"preset": "large", "features": ["learned", "entailment"]})
    toolkit.folders["entailment"] = find_model(config.models.entailment).folder()
    given = replace(LAMP, given=("dim", "intense"))
    scored = compute_tables([BRIGHT, given], toolkit, config, config.features)
    lamp = dict(scored["entailment"].filter(instance="lamp")["candidate", "score"].rows())
    assert lamp["dim"] < 1 < lamp["intense"]  # as -log p, before it is standardised
    ranking = rank_tables(scored, config)
    terms = dict(ranking.filter(instance="lamp")["candidate", "entailment"].rows())
    assert terms["dim"] < 0 < terms["intense"]
    student = ranking.filter(instance="student")
    assert student["entailment"].n_unique() == 5
    by_learned = student.sort("learned", descending=True)
    assert student["candidate"][5:].equals(by_learned["candidate"][5:])


def test_the_clues_tell_how_wordnet_relates_a_word(together, toolkit):
    rows = pool_rows(together["pool"]).unnest("clues")
    clues = rows.rows_by_key(["instance", "candidate"], named=True, unique=True)
    senses = {s["synset"]: s["probability"] for s in together["pool"]["senses"][0]}
    shared = [s for s in toolkit.wordnet.senses("smart", "a") if s.name in senses]
    weight = sum(s.count("smart") + 1 for s in toolkit.wordnet.senses("smart", "a"))
    smart = clues["student", "smart"]
    assert smart["source"] == "synonym"
    assert smart["synonym_of_sense"] == pytest.approx(sum(senses[s.name] for s in shared))
    assert smart["synonym_of_both_senses"] == pytest.approx(
        sum(senses[s.name] * (s.count("smart") + 1) / weight for s in shared)
    )
    assert clues["lamp", "dark"]["antonym_of_sense"] > 0 == smart["antonym_of_sense"]
    assert clues["quickly.r", "rapidly"]["kin_of_sense"] > 0
    phrase = clues["cancel.v", "call off"]
    assert np.isnan(phrase["concat_gap"])
    assert phrase["head_concat_gap"] < 0
    assert (
        rows.group_by("instance").agg(pl.col("blend_gap").max())["blend_gap"].to_list() == [0] * 5
    )


def test_the_tables_hold_what_would_be_computed_on_demand(toolkit, wordnet, tmp_path):
    words = vocabularies(toolkit)["v"].look_up(["yeet", "call off", "buy"], toolkit)
    assert list(words.lemma) == ["yeet", "call off", "buy"]
    fresh = describe([("buy", "v")], toolkit)
    np.testing.assert_equal(vars(words.vector[2:]), vars(Vectors.of(fresh["vector"].to_numpy())))

    synsets = wordnet.senses("bright", "a")
    tables.write(tabulate_glosses(synsets[:5], toolkit), tmp_path / "glosses", {})
    folders = {"senses": toolkit.folders["senses"]}
    tabled = Toolkit(folders, "cpu", None, "int8", {"gloss_table": tmp_path / "glosses"})
    np.testing.assert_equal(*(embed_glosses(synsets, each, "senses") for each in (toolkit, tabled)))


def test_the_shipped_ranker_was_trained_for_the_default_preset():
    ranker = RankerFile.read(CONFIG.ranker_file)
    assert {role: model["name"] for role, model in ranker.models.items()} == {
        role: getattr(CONFIG.models, role) for role in ("masked_lm", "senses", "slot_encoder")
    }
    assert ranker.settings == CONFIG.ranker_settings()
    assert [ranker.trained_on[key] for key in ("dataset", "split", "items")] == [
        "coinco",
        "dev",
        4606,
    ]


def test_a_ranker_names_the_models_and_settings_that_differ():
    ranker = RankerFile.read(CONFIG.ranker_file)
    moved = {role: {**model, "name": "a/mirror"} for role, model in ranker.models.items()}
    assert ranker.mismatches(moved, ranker.settings) == []
    other = {"masked_lm": {"name": "lab/other", "revision": "1"}}
    model, window = ranker.mismatches(other, {**ranker.settings, "window": 3})
    assert model.startswith("models.masked_lm google-bert/bert-base-uncased at ")
    assert model.endswith("not lab/other at 1")
    assert window == "window 12, not 3"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:999], "is not a ranker"),
        (lambda text: "[]", "is not a ranker"),
        (lambda text: '{"format_version": 1, "metrics": {}}', "is not a ranker"),
        (lambda text: json.dumps({**json.loads(text), "format_version": 9}), "upgrade lexsubcon"),
        (lambda text: json.dumps({**json.loads(text), "scorer": "tree"}), "trees do not load"),
    ],
)
def test_a_damaged_ranker_is_refused(tmp_path, change, message):
    (tmp_path / "ranker.json").write_text(change(CONFIG.ranker_file.read_text()))
    with pytest.raises(LexSubConError, match=message):
        Ranker(tmp_path / "ranker.json")
