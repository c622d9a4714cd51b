"""Substitutes that fit their sentence, on the default preset's real models."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from lexsubcon.augmentation.eligibility import Eligibility
from lexsubcon.augmentation.passages import from_example
from lexsubcon.config import load_config
from lexsubcon.models.causal_lm import CausalLM
from lexsubcon.models.hub import find_model
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.substitution.wording.display import as_table
from lexsubcon.substitution.wording.targets import TargetFinder

MODELS = load_config({}).models


def words(found):
    return [each.word for each in found.substitutes]


@pytest.mark.parametrize(
    ("text", "misfits"),
    [
        ("Police have *accused* the man of stealing.", "charged"),
        ("Tenants must *comply* with the rules.", "obey"),
        ("Adults *suffer* from pain.", "experience"),
        ("It *consists* of five parts.", "is"),
        ("He *allowed* us to leave.", "let"),
        ("The battery *lasts* two days.", "lives"),
        ("I *made* a mistake.", "did"),
        ("A more *difficult* task.", "hard"),
        ("It works *better* now.", "more good"),
        ("He has a *job* now.", "work"),
        ("The *facts* are here.", "information,informations"),
    ],
)
def test_a_word_that_its_neighbours_refuse_is_neither_first_nor_confident(
    substituter, text, misfits
):
    first, *others = substituter.suggest(text, top=40).substitutes
    assert first.word not in misfits.split(",")
    assert all(each.confidence < 0.5 for each in others if each.word in misfits.split(","))


def test_a_word_that_nobody_uses_there_is_not_confident(substituter):
    (thick,) = substituter.suggest("*Heavy* rain.", candidates=["thick"]).substitutes
    assert thick.confidence < 0.3


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("We need to *discuss* the budget.", "talk about", "talk"),
        ("I've *sketched* a map.", "drawn", "drew"),
        ("She's *picked* a name.", "chosen", "chose"),
        ("It was reviewed and *picked*.", "chosen", "chose"),
        ("She *set* the vase down and left.", "placed", "place"),
        ("Useful *tips*.", "advice", "advices"),
        ("The *facts* are here.", "details", "informations"),
        ("The *cattle* were sold.", "cows", "cow"),
        ("She polished her *glasses*.", "lenses", "drinks"),
        ("She polished her *glasses*.", "spectacles", "drinks"),
        ("We drank three *glasses* of milk.", "cups", "spectacles"),
        ("He wore baggy *pants*.", "slacks", "pants"),
        ("He filled our *glasses* with wine.", "mugs", "spectacles"),
        ("She *imitated* him.", "mimicked", "mimiced"),
        ("She has *carried* the cost.", "borne", "born"),
        ("The *shade* of her favourite jumper.", "colour", "color"),
        ("The *shade* of her favorite sweater.", "color", "colour"),
        ("A lovely *colour*.", "hue", "color"),
        ("The plan is *sound*.", "solid", "play"),
        ("He is *black* and proud.", "dark", "colored"),
    ],
)
def test_the_right_form_is_offered_and_the_wrong_one_is_not(substituter, text, right, wrong):
    found = words(substituter.suggest(text))
    assert right in found[:5]
    assert wrong not in found


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("I was very *disappointed* with it.", "pleased"),
        ("We stayed *together*.", "apart"),
        ("You *charged* me twice.", "paid"),
        ("*Tighten* the screws by hand.", "Loosen"),
        ("It was *emotionally* hard.", "physically"),
        ("*Less* obviously, it also saves time.", "More"),
    ],
)
def test_no_opposite_is_among_the_first_three(substituter, text, opposite):
    assert opposite not in words(substituter.suggest(text, top=3))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Can you *pick* me up?", "'pick up'"),
        ("I am *looking* forward to it.", "'looking forward'"),
        ("Credit *instead* of cash.", "'instead of'"),
        ("*Despite* the rain.", "function word"),
        ("They *have* not left.", "function word"),
        ("We meet on *Friday* in London.", "name"),
        ("We meet on Friday in *London*.", "name"),
        ("*London* is far.", "name"),
    ],
)
def test_a_poor_target_gets_a_warning_and_no_confident_answer(substituter, text, why):
    found = substituter.suggest(text)
    assert why in found.to_dict()["target_warning"]
    assert why in as_table(found)
    assert max(each.confidence for each in found.substitutes) < 0.2


@pytest.mark.parametrize(
    "text",
    [
        "I *like* your plan.",
        "Open a *can* of beans.",
        "How To *Cancel* Plans",
        "She *walked* away.",
        "They *called off* the wedding.",
        "I *have* a car.",
    ],
)
def test_an_ordinary_target_gets_no_warning(substituter, text):
    found = substituter.suggest(text)
    assert (found.target_warning, found.substitutes[0].confidence > 0.2) == (None, True)


def test_a_verb_with_its_object_inside_gets_only_the_callers_words(substituter):
    text = "She *turned the offer down*."
    found = substituter.suggest(text)
    assert (found.substitutes, "object" in found.target_warning) == ([], True)
    assert words(substituter.suggest(text, candidates=["say no"])) == ["said no"]


def test_the_fit_is_a_share_of_the_score_and_the_order_is_the_confidences(substituter):
    found = substituter.suggest("Police have *accused* the man of stealing.", top=40).substitutes
    assert [sum(each.features.values()) for each in found] == pytest.approx(
        [s.score for s in found]
    )
    assert found == sorted(found, key=lambda each: -each.confidence)
    assert found != sorted(found, key=lambda each: -each.features["learned"])


@pytest.mark.parametrize("text", ["Delete my data", "Change my seat", "Purchase a ticket"])
def test_augment_changes_a_first_word_that_is_no_name(substituter, text):
    found = substituter.augment(text, variants=20, min_score=0.2)
    firsts = [change.new for each in found for change in each.changes if change.old_start == 0]
    assert firsts
    assert all(word[0].isupper() and word[1:].islower() for word in firsts)


@pytest.mark.parametrize("text", ["Cancel my order please", "Reset my password"])
def test_a_command_is_not_taken_for_a_name(wordnet, text):
    eligibility, passage = Eligibility(TargetFinder(wordnet), ()), from_example(text)
    assert eligibility.targets(passage, eligibility.frozen(passage))[0] == (0, text.index(" "))


def test_augment_leaves_a_name_and_a_possessive_as_they_are(substituter):
    assert substituter.augment("Mark left.", min_score=0, protected=["left"]) == []
    found = substituter.augment("The ladies' coats.", variants=9, min_score=0, protected=["coats"])
    assert found
    assert all(each.text.endswith("s' coats.") for each in found)


def test_one_pass_for_all_fillers_gives_what_a_pass_for_each_does():
    folder = find_model(MODELS.causal_lm).folder()
    tokenizer, model = (x.from_pretrained(folder) for x in (AutoTokenizer, AutoModelForCausalLM))
    fillers = ["accused", "incriminated", "called out", *(f"word{n}" for n in range(40))]
    expected = []
    for filler in fillers[:3]:
        ids = tokenizer(f". They {filler} the man of", return_tensors="pt")["input_ids"][0]
        with torch.inference_mode():
            logs = model(ids[None]).logits[0, :-1].log_softmax(-1)[range(len(ids) - 1), ids[1:]]
        expected.append([logs[1:-3].sum(), *logs[-3:]])
    for precision, tolerance in (("fp32", 1e-3), ("int8", 0.8)):
        reader = CausalLM(folder, "cpu", precision)
        found = reader.score("They ", fillers, " the man of it.", 3)
        assert found[:3] == pytest.approx(np.array(expected), abs=tolerance)
        alone = reader.score("They ", fillers[-1:], " the man of it.", 3)
        assert alone == pytest.approx(found[-1:], abs=1e-3)
        fewer = reader.score("They ", fillers, " the man of it.", 2)
        assert fewer == pytest.approx(found[:, :3], abs=1e-3)


def test_the_entailment_model_agrees_with_itself_in_int8_and_in_any_company():
    folder = find_model(MODELS.entailment).folder()
    pairs = [("It is hot.", "It is cold."), ("It is hot.", "It is extraordinarily warm here.")]
    exact, fast = (PairClassifier(folder, "cpu", each) for each in ("fp32", "int8"))
    found = fast.log_probabilities(pairs, 0)
    assert found == pytest.approx(exact.log_probabilities(pairs, 0), abs=0.5)
    assert found[:1] == fast.log_probabilities(pairs[:1], 0)
