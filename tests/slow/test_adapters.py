"""The trained slot encoder and proposer, whose adapters are shipped or were stored by users."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from lexsubcon import Substituter
from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.config import load_config
from lexsubcon.config.adapters import TRAINED_PAIR
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.models.slot_encoder import SlotEncoder
from lexsubcon.substitution.candidates.decoys import Decoys
from lexsubcon.substitution.method import compute_tables, rank_instances
from support import marked

CONFIG = load_config({"features": ["learned", *TRAINED_PAIR]})
INSTANCES = [
    marked("They *cancelled* the match.", "cancel.v"),
    marked("She *bought* a car.", "buy.v"),
    marked("We *threw* him out.", "throw.v"),
]


def test_a_file_that_is_no_adapter_for_the_model_is_refused(tiny, tmp_path):
    shipped = CONFIG.adapter_files()["trained_slot"]
    (tmp_path / "cut").write_bytes(shipped.read_bytes()[:9999])
    save_file({"a": np.zeros(1)}, tmp_path / "other")
    save_file({"a": np.zeros(1)}, tmp_path / "later", {"format_version": "9"})
    messages = {"cut": "damaged", "gone": "missing", "other": "no adapter", "later": "upgrade"}
    for path, message in {**messages, shipped: "is no adapter for"}.items():
        with pytest.raises(LexSubConError, match=message):
            SlotEncoder(tiny.encoder, "cpu", "fp32", tmp_path / path)


def test_the_proposer_adds_candidates_and_leaves_the_rankers_own_as_they_were():
    config, alone = CONFIG, load_config({"features": ["learned"]})
    toolkit = open_toolkit(config)
    new, old = (compute_tables(INSTANCES, toolkit, c, ["learned"]) for c in (config, alone))
    kept = new["candidates"]["kept"]
    assert new["learned"].filter(kept).equals(old["learned"])
    added = new["candidates"].filter(~kept)
    assert "trained" in added["source"]
    assert 0 < added.group_by("instance").len()["len"].max() <= config.adapters.proposals


def test_a_phrase_is_not_favoured_for_holding_the_target():
    given = replace(INSTANCES[0], given=("cancel out", "postpone", "call off", "eat"))
    found = compute_tables([given], open_toolkit(CONFIG), CONFIG, ["trained_proposal"])
    scores = dict(found["trained_proposal"]["candidate", "score"].rows())
    assert scores["postpone"] > scores["cancel out"]
    assert scores["call off"] > scores["eat"]


@pytest.mark.parametrize(
    ("text", "key", "decoys", "others"),
    [
        ("too *tight*", "tight.a", "loose,tightly,tightfisted", "snug,tight fitting,tidy"),
        ("the *imports*", "import.n", "export,importation", "shipment"),
        ("its *color*", "color.n", "colour", "hue,cold"),
        ("a *grey* sky", "grey.a", "gray", "dreary"),
        ("who *lives* here", "live.v", "life,die", "reside,live in"),
        ("*well* made", "well.r", "good,badly", "carefully"),
        ("they *go* on", "go.v", "went,stop", "gossip,move"),
        ("to *vlog*", "vlog.v", "vlogger", "film"),
    ],
)
def test_opposites_and_words_of_the_same_stem_are_decoys(wordnet, text, key, decoys, others):
    words = np.array(f"{decoys},{others}".split(","))
    assert list(words[Decoys(marked(text, key), wordnet).among(words)]) == decoys.split(",")


@pytest.mark.parametrize(
    ("text", "key", "decoy"),
    [
        ("They approved duty-free treatment for *imports* of watches.", "import.n", "export"),
        ("Please change the *color* of the walls.", "color.n", "colour"),
    ],
)
def test_the_ranking_puts_no_decoy_first(text, key, decoy):
    ranked = rank_instances([marked(text, key)], open_toolkit(CONFIG), CONFIG)["candidate"]
    assert ranked.index_of(decoy) > 0


def test_a_folder_that_a_user_stored_is_used_for_their_own_text(tmp_path):
    shutil.copytree(RESOURCES / "adapters/default", tmp_path, dirs_exist_ok=True)
    substituter = Substituter(config={"adapters": {"folder": str(tmp_path)}})
    first = substituter.suggest("She *bought* a car.").substitutes[0]
    assert (first.word, list(first.features)) == ("purchased", ["one_pass", *TRAINED_PAIR])
    assert substituter._loaded().toolkit.files["adapters/trained_slot"].parent == tmp_path
