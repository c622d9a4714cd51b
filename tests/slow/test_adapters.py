"""Training the adapters on tiny models, and what the shipped ones do on their real ones."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from safetensors.numpy import load_file, save_file

from lexsubcon.api.user_cache import model_folder, open_toolkit
from lexsubcon.config import load_config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import tables
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.floating import TorchRunner, load_encoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.slot_encoder import SlotEncoder, with_slots
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import Encoding
from lexsubcon.substitution.candidates.decoys import Decoys
from lexsubcon.substitution.candidates.proposer import propose
from lexsubcon.substitution.candidates.word_table import describe
from lexsubcon.substitution.features import trained_slot
from lexsubcon.substitution.features.items import make_items
from lexsubcon.substitution.method import compute_tables, rank_instances
from lexsubcon.substitution.training import adapter_training, loop
from lexsubcon.substitution.training.adapter_training import Course, Lesson
from lexsubcon.substitution.training.packing import wanted_states
from lexsubcon.substitution.training.swapping import swapped
from support import marked

VERBS = ["call off", "purchase", "eat", "scrap", "acquire", "defenestrate", "look for", "seek"]
TAUGHT = {
    marked("They *cancelled* the match.", "cancel.v"): {"call off": 3, "scrap": 1},
    marked("She *bought* a car.", "buy.v"): {"purchase": 4, "acquire": 1, "not in the table": 1},
    marked("We *threw* him out.", "throw.v"): {"defenestrate": 2},
}
LESSONS = [Lesson(each, dict.fromkeys(VERBS, -2.0), votes) for each, votes in TAUGHT.items()]
FIRSTS = ["call off", "purchase", "defenestrate"]
TRAINERS = {
    "trained_slot": adapter_training.train_slot_encoder,
    "trained_proposal": adapter_training.train_proposer,
}


@pytest.fixture
def small(tiny, wordnet, tmp_path):
    folders = dict.fromkeys(("senses", "trained_slot"), tiny.encoder)
    folders |= dict.fromkeys(("masked_lm", "trained_proposal"), tiny.masked_lm)
    files = {f"adapters/{name}": tmp_path / f"{name}.safetensors" for name in TRAINERS}
    files["word_table"] = tmp_path / "words.parquet"
    device = "cuda" if torch.cuda.is_available() else "cpu"
    toolkit = Toolkit(folders, device, lambda: wordnet, "fp32", files)
    entries = [(verb, "v") for verb in (*VERBS, "buy")] + [("well", pos) for pos in "nar"]
    tables.write(describe(entries, toolkit), files["word_table"], {})
    return toolkit


def train(name, toolkit, lessons=LESSONS, epochs=60):
    adapter = toolkit.files[f"adapters/{name}"]
    schedule = loop.Schedule(epochs, 3, learning_rate=0.003, warmup=0, seed=0, dropout=False)
    TRAINERS[name](lessons, toolkit, Course(schedule, 4, adapter, adapter.with_name("checkpoint")))
    return load_file(adapter)


@pytest.mark.parametrize("role", TRAINERS)
def test_packed_sequences_have_the_states_that_they_have_alone(role):
    folder = model_folder(getattr(load_config({}).models, role))
    runner, random = TorchRunner(load_encoder(folder, "cpu", False)[0]), np.random.default_rng(0)
    sequences = [TokenSequence(list(range(2000, 2250)), [249, 0])]
    for length in random.integers(3, 40, 9).tolist():
        ids = random.integers(2000, 9000, length).tolist()
        sequences += [TokenSequence(ids, [1]), with_slots(Encoding(ids, 1, 2), [[77], [88, 99]])]
    for batch in (sequences, sequences[:1], sequences[1:3]):
        with torch.no_grad():
            packed = wanted_states(runner, batch, 2)
        for found, alone in zip(packed, runner.run(batch), strict=True):
            np.testing.assert_allclose(found, alone[-2:], atol=1e-3)


def test_the_stored_slot_encoder_has_learned_the_votes(small):
    train("trained_slot", small)
    rows = [(each.id, verb, inflect(verb, each.tag)) for each in TAUGHT for verb in VERBS]
    candidates = pl.DataFrame(rows, ["instance", "candidate", "word"], orient="row")
    candidates = candidates.with_columns(kept=True, given=False, prune_score=0)
    scores = trained_slot.score(make_items(list(TAUGHT), {"candidates": candidates}), small)
    best = scores.group_by("instance", maintain_order=True).agg(pl.all().sort_by("score").last())
    assert best["candidate"].to_list() == FIRSTS


def test_the_stored_proposer_gives_phrases_and_rare_words_but_never_the_target(small):
    train("trained_proposal", small)
    answers = [each.best(99) for each in propose(list(TAUGHT), small)]
    assert [each[0] for each in answers] == FIRSTS
    assert ["buy" in each for each in answers] == [True, False, True]


def test_a_swap_inflects_an_agreed_common_substitute_and_gives_the_target_its_votes():
    votes = {"acquire": 1, "purchase": 3, "not in the table": 4, "buy": 2}
    lesson = Lesson(marked("She *bought* a car.", "buy.v"), {"purchase": 0.5}, votes)
    (new,) = swapped(lesson, 4, [*VERBS, "buy"])
    assert (new.instance.text, new.instance.target) == ("She purchased a car.", "purchased")
    assert (new.instance.lemma, new.candidates) == ("purchase", {})
    assert new.votes == {"acquire": 1, "not in the table": 4, "buy": 3}
    assert not list(swapped(lesson, 0, VERBS))


def test_a_swap_does_not_outvote_a_real_item_with_the_same_words(small):
    real = Lesson(marked("She *purchased* a car.", "purchase.v"), {}, {"acquire": 2})
    train("trained_proposal", small, [real, *[*swapped(LESSONS[1], 1, VERBS)] * 2])
    assert propose([real.instance], small)[0].best(1) == ["acquire"]


def test_the_proposer_learns_the_way_back_from_swaps(small):
    # A tiny model has too few lessons here to carry a word over to the other brackets.
    swaps = [replace(each, brackets=LESSONS[1].brackets) for each in swapped(LESSONS[1], 2, VERBS)]
    train("trained_proposal", small, [*LESSONS, *swaps])
    asked = [marked("She *purchased* a car.", "purchase.v"), LESSONS[1].instance]
    assert [each.best(1) for each in propose(asked, small)] == [["buy"], ["purchase"]]


@pytest.mark.parametrize("name", TRAINERS)
def test_interrupted_training_ends_with_the_same_adapter(small, name, monkeypatch):
    whole = train(name, small, epochs=6)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    save, saved = loop._save, []

    def save_then_stop(*arguments):
        saved.append(save(*arguments))
        if len(saved) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        train(name, small, epochs=6)
    resumed = train(name, small, epochs=6)
    assert len(saved) == 6
    for key, values in whole.items():
        np.testing.assert_allclose(resumed[key], values, atol=2e-3)


@pytest.mark.parametrize("name", TRAINERS)
def test_gold_that_is_never_proposed_is_an_error(small, name):
    with pytest.raises(LexSubConError, match="no gold substitute was proposed"):
        train(name, small, [replace(LESSONS[0], votes={"annuler": 2})])


def test_a_file_that_is_no_adapter_for_the_model_is_refused(tiny, tmp_path):
    shipped = load_config({}).adapter_files()["trained_slot"]
    (tmp_path / "cut").write_bytes(shipped.read_bytes()[:9999])
    save_file({"a": np.zeros(1)}, tmp_path / "other")
    save_file({"a": np.zeros(1)}, tmp_path / "later", {"format_version": "9"})
    messages = {"cut": "damaged", "gone": "missing", "other": "no adapter", "later": "upgrade"}
    for path, message in {**messages, shipped: "is no adapter for"}.items():
        with pytest.raises(LexSubConError, match=message):
            SlotEncoder(tiny.encoder, "cpu", "fp32", tmp_path / path)


def test_the_proposer_adds_candidates_and_leaves_the_rankers_own_as_they_were():
    config, alone = load_config({}), load_config({"features": ["learned"]})
    toolkit = open_toolkit(config)
    new, old = (compute_tables(list(TAUGHT), toolkit, c, ["learned"]) for c in (config, alone))
    kept = new["candidates"]["kept"]
    assert new["learned"].filter(kept).equals(old["learned"])
    added = new["candidates"].filter(~kept)
    assert "trained" in added["source"]
    assert 0 < added.group_by("instance").len()["len"].max() <= config.adapters.proposals


def test_the_confidence_falls_with_the_score(substituter):
    found = substituter.suggest("They *cancelled* the match.", top=30).substitutes
    confidences = [each.confidence for each in found]
    assert confidences == sorted(confidences, reverse=True)
    assert list(found[0].features) == ["learned", "trained_slot", "trained_proposal", "fit"]


def test_a_phrase_is_not_favoured_for_holding_the_target():
    config = load_config({})
    given = replace(LESSONS[0].instance, given=("cancel out", "postpone", "call off", "eat"))
    found = compute_tables([given], open_toolkit(config), config, ["trained_proposal"])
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
    config = load_config({"features": ["learned", *TRAINERS]})
    ranked = rank_instances([marked(text, key)], open_toolkit(config), config)["candidate"]
    assert ranked.index_of(decoy) > 0


@pytest.mark.parametrize("preset", ["default", "large"])
def test_a_preset_ships_small_adapters_that_were_trained_with_its_own_settings(preset):
    config = load_config({"preset": preset}, warn=pytest.fail)
    files = config.adapter_files()
    assert sum(path.stat().st_size for path in files.values()) < 10_000_000
    record = json.loads(files["record"].read_text())
    assert record["settings"] == config.adapter_settings()
    assert config.blend().weights == config.blend_weights()
    assert (record["trained_on"]["split"], record["trained_on"]["items"]) == ("dev", 4606)
