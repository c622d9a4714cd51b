"""The one-pass model: what it reads, what its answers may depend on, and its training."""

import json

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from lexsubcon.api.user_cache import model_folder, wordnet_file
from lexsubcon.config import load_config
from lexsubcon.core.queries import Target, locate
from lexsubcon.models.floating import TorchRunner, load_encoder
from lexsubcon.models.int8.runner import Runner
from lexsubcon.models.loading import load_tokenizer
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.one_pass import labels, questions
from lexsubcon.substitution.one_pass.calibration import calibrate
from lexsubcon.substitution.one_pass.corpus import Lesson, from_votes, parse_lesson
from lexsubcon.substitution.one_pass.forms import TAGS
from lexsubcon.substitution.one_pass.model import OnePass, one_pass
from lexsubcon.substitution.one_pass.questions import ask, passage_around
from lexsubcon.substitution.one_pass.table import LINKS
from lexsubcon.substitution.one_pass.training import Course, train_adapter
from lexsubcon.substitution.training import loop
from lexsubcon.substitution.training.packing import wanted_states

TEXT = "The old firm soon bought a huge plant. Mr. Lee quickly fixed the broken roof."
CORPUS = [
    parse_lesson("They {cancelled|called off,scrapped|ate} the {match|game}."),
    parse_lesson("We met in {Leeds||london} {prior to|before} lunch."),
]
OWN = [Lesson("She bought a car.", (from_votes(4, 10, {"purchase": 4, "acquire": 1}, None),))]
PARTS = st.sampled_from(
    ["word", "Big", ". ", ".\n", "\n\n", " ", "  ", "🦊", "x" * 150, "Mr. ", "é"]
)


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(model_folder(load_config({}).models.one_pass))


def test_a_passage_is_the_targets_sentence():
    spans = [passage_around(TEXT, TEXT.index(w), TEXT.index(w) + 3) for w in ("old", "roof")]
    assert [TEXT[slice(*each)].split()[::4] for each in spans] == [
        ["The", "bought"],
        ["Mr.", "the"],
    ]


@given(st.lists(PARTS, max_size=60).map("".join), st.lists(PARTS, max_size=60).map("".join))
@example("🦊" * 450 + " ", " " + "🦊" * 40)
@example("word " * 700, " word" * 700)
def test_a_mask_stands_for_its_target_in_any_text(tokenizer, left, right):
    text, start = f"{left} zebra {right}", len(left) + 1
    first, last = passage_around(text, start, start + 5)
    assert first <= start < start + 5 <= last <= first + 700
    sequence = ask(tokenizer, text[first:last], [(start - first, start + 5 - first)]).sequence
    *own, mask = sequence.wanted
    assert tokenizer.decode([sequence.ids[place] for place in own]) == " zebra"
    assert (sequence.positions[mask], np.flatnonzero(sequence.veiled[mask]).tolist()) == (
        own[0],
        own,
    )
    assert len(sequence.ids) <= questions.MOST_TOKENS + 3


def test_a_sentence_is_read_once_and_no_answer_depends_on_the_others(substituter, monkeypatch):
    read, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda own, each: read.extend(each) or run(own, each))
    together = substituter.suggest_all(TEXT)
    assert (len(together) > 7, len(read)) == (True, 2)
    assert together == [substituter.suggest(TEXT, start=e.start, end=e.end) for e in together]


def test_a_wrapped_line_gives_the_same_words(substituter):
    texts = [
        "It was a *huge* error for the firm.",
        "It was a\n  *huge*\u00a0error for\r\nthe firm.",
    ]
    one, other = ([(e.word, e.score) for e in substituter.suggest(t).substitutes] for t in texts)
    assert one == other


def test_a_word_scores_alike_whether_or_not_the_table_has_it(substituter, monkeypatch):
    model = one_pass(substituter._loaded().toolkit)
    (prediction,) = model.predict([locate("It was a *huge* error.")])
    # The table also knows how often a word was a label, so these are some that never were.
    popularity = model.table.vectors.floats()[:, -len(TAGS) - 1]
    words = [model.table.names[row] for row in prediction.ranked() if not popularity[row]]
    listed = {word: prediction.score(word) for word in (words[0], words[-1])}
    monkeypatch.setattr(model.table, "row", lambda word: None)
    assert {word: prediction.score(word) for word in listed} == pytest.approx(listed, abs=0.01)


def test_any_string_can_be_a_candidate(substituter):
    given = ["really quite enormous", "ginormous", "東京", "12", "under the table"]
    found = substituter.suggest("It was a *huge* error.", candidates=given).substitutes
    assert {each.word for each in found[:2]} == set(given[:2])
    assert {each.word for each in found} == set(given)


def test_padded_and_packed_batches_give_the_states_of_single_passes(tiny):
    """A GPU runs the first, and training the second."""
    tokenizer, encoder = load_tokenizer(tiny.encoder), load_encoder(tiny.encoder, "cpu", False)[0]
    asked = [(TEXT, [(4, 7), (8, 12)]), ("Go home.", [(0, 2)]), (TEXT * 2, [(18, 24)])]
    sequences = [ask(tokenizer, *each).sequence for each in asked]
    with torch.no_grad():
        packed = wanted_states(TorchRunner(encoder), sequences)
    padded, alone = (TorchRunner(encoder, tokens).run(sequences) for tokens in (16384, 1))
    for one, other, expected in zip(packed, padded, alone, strict=True):
        np.testing.assert_allclose([one, other[-1]], [expected[-1]] * 2, atol=1e-4)


@pytest.fixture
def small(tiny, wordnet, tmp_path, monkeypatch):
    words = [(w, "v") for w in wordnet.hyponyms("move", "v") if w.isalpha()]
    monkeypatch.setattr(
        labels, "common_entries", lambda _: [*words, ("purchase", "v"), ("eat", "v")]
    )
    folders = {"one_pass": tiny.masked_lm, "one_pass_words": tiny.encoder}
    files = {"wordnet": wordnet_file(), "adapters/one_pass": tmp_path / "adapter"}
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return Toolkit(folders, device, lambda: wordnet, "fp32", files)


def train(toolkit, epochs):
    adapter = toolkit.files["adapters/one_pass"]
    schedule = loop.Schedule(epochs, 4, learning_rate=0.003, warmup=0, seed=0, dropout=False)
    train_adapter(CORPUS, OWN, toolkit, Course(schedule, 4, adapter, adapter.with_name("saved")))
    return load_file(adapter)


def test_a_stored_adapter_has_learned_forms_phrases_and_that_a_word_has_no_substitute(small):
    train(small, 80)
    figures = calibrate(OnePass(small), CORPUS, small.files["adapters/one_pass"])
    assert (figures["targets"], figures["first_is_labelled"]) == (3, 100)
    model = OnePass(small)
    found = model.predict([Target(e.text, m.start, m.end) for e in CORPUS + OWN for m in e.marks])
    firsts = [model.table.names[next(each.ranked())] for each in found]
    assert firsts[:2] + firsts[3:] == ["called off", "game", "before", "purchased"]
    assert [each.none > each.best for each in found] == [False, False, True, False, False]
    assert found[0].confidence(found[0].best) > 0.5 > found[0].confidence(found[0].score("ate"))
    assert model.table.set_phrases == {"prior to"}

    # The first item is `cancelled`, which must not see its own labels while it is trained on.
    given, row = LINKS.index("given"), model.table.row("called off")
    links = (model.table.find_clues("cancelled", 1, left_out) for left_out in ((), (0,)))
    entries = model.table.forms.entries[[row]]
    assert [each.strengths_for(entries)[0, given] > 0 for each in links] == [True, False]


def test_interrupted_training_ends_with_the_same_adapter(small, monkeypatch):
    whole = train(small, 6)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    save, saved = loop._save, []

    def save_then_stop(*arguments):
        saved.append(save(*arguments))
        if len(saved) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        train(small, 6)
    resumed = train(small, 6)
    assert len(saved) == 6
    for key, values in whole.items():
        np.testing.assert_allclose(resumed[key], values, atol=2e-3)


def test_the_shipped_adapter_is_small_and_was_trained_with_the_presets_settings():
    config = load_config({"preset": "quick", "adapters": {"tuning_share": 0.25}})
    adapter, record = config.one_pass_files().values()
    assert adapter.stat().st_size <= 20_000_000
    record = json.loads(record.read_text())
    assert record["settings"] == config.adapter_settings()
    assert (record["trained_on"]["dataset"], record["trained_on"]["split"]) == ("coinco", "dev")
