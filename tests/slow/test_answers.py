"""Substitutes that fit their sentence, and the kinds of word that never do."""

import pytest

from lexsubcon import Substituter
from lexsubcon.augmentation.eligibility import Eligibility
from lexsubcon.augmentation.passages import from_example
from lexsubcon.config import load_config
from lexsubcon.lexicon.english import other_language
from lexsubcon.models.hub import find_model
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.substitution.wording.display import as_table
from lexsubcon.substitution.wording.targets import TargetFinder
from support import not_learned

MODELS = load_config({}).models


def words(found):
    return [each.word for each in found.substitutes]


@pytest.mark.parametrize(
    ("text", "misfits"),
    [
        ("Police have *accused* the man of stealing.", "charged"),
        ("Tenants must *comply* with the rules.", "obey"),
        not_learned("Adults *suffer* from pain.", "experience"),
        ("It *consists* of five parts.", "is"),
        not_learned("He *allowed* us to leave.", "let"),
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


@pytest.mark.parametrize(
    ("text", "word"), [not_learned("*Heavy* rain.", "thick"), ("*Heavy* rain.", "fat")]
)
def test_a_word_that_nobody_uses_there_is_not_confident(substituter, text, word):
    assert substituter.suggest(text, candidates=[word]).substitutes[0].confidence < 0.3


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
        ("She polished her *glasses*.", "spectacles", "drinks"),
        ("We drank three *glasses* of milk.", "cups", "spectacles"),
        ("He wore baggy *pants*.", "slacks", "pants"),
        ("He filled our *glasses* with wine.", "cups", "spectacles"),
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
    found = substituter.suggest(text)
    assert right in words(found)[:5]
    assert wrong not in words(found)[: words(found).index(right)]
    assert all(each.confidence < 0.5 for each in found.substitutes if each.word == wrong)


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


def test_the_order_is_the_confidences(substituter):
    found = substituter.suggest("Police have *accused* the man of stealing.", top=40).substitutes
    assert [each.features for each in found] == [{"one_pass": each.score} for each in found]
    assert found == sorted(found, key=lambda each: -each.confidence)


def confidences(substituter, text, *candidates):
    """Given words are never screened, so these are the model's own."""
    found = substituter.suggest(text, candidates=candidates).substitutes
    return {each.lemma: each.confidence for each in found}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("They *postponed* the meeting.", "delay", "cancel"),
        ("I need to cancel a *transaction*.", "payment", "refund"),
        ("We will commence at *noon*.", "midday", "midnight"),
        ("My *spouse* is away.", "partner", "wife"),
        ("A more *affordable* flat.", "economical", "cheap"),
        not_learned("We *objected* to the plan.", "be opposed", "oppose"),
    ],
)
def test_a_sister_term_or_a_misfit_is_never_used_unread(substituter, text, right, wrong):
    found = confidences(substituter, text, right, wrong)
    assert found[wrong] < min(found[right], 0.5)
    simpler = substituter.suggest(text, prefer="simpler").substitutes
    variants = substituter.augment(text.replace("*", ""), variants=30)
    assert wrong not in [each.lemma for each in simpler]
    assert not any(wrong in each.text for each in variants)


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        ("My *spouse* is away.", "wife,husband"),
        ("Ask the *chairperson* first.", "chairman,chairwoman"),
        ("My *brother* is away.", "sister"),
        ("They pray at the *mosque*.", "church,synagogue"),
        ("She likes *Italian* food.", "French,Spanish,Greek"),
        ("The clinic helps *disabled* children.", "handicapped,crippled,retarded"),
    ],
)
def test_no_substitute_adds_a_gender_a_faith_or_an_origin_or_demeans(substituter, text, barred):
    assert not set(barred.split(",")) & set(words(substituter.suggest(text, top=40)))


def test_a_dated_word_needs_allow_offensive():
    found = Substituter(allow_offensive=True).suggest("It helps *disabled* children.", top=40)
    assert "handicapped" in words(found)


@pytest.mark.parametrize(
    ("text", "phrase", "first"),
    [
        ("We did it in order to save time.", "in order to", "to"),
        ("We left due to the fact that it rained.", "due to the fact that", "because"),
        ("Prior to the launch, we met.", "Prior to", "Before"),
    ],
)
def test_a_wordy_phrase_is_found_and_replaced_whole(substituter, text, phrase, first):
    found = {each.target: words(each) for each in substituter.suggest_all(text)}
    assert found[phrase][0] == first


@pytest.mark.parametrize("text", ["My transfer failed", "Cancel my order please"])
def test_a_short_message_gets_a_variant(substituter, text):
    assert substituter.augment(text)


@pytest.mark.parametrize("text", ["he grinned shyly .", "cancel order pls", "Tomatoes ripen."])
def test_short_english_of_rare_words_is_english(text):
    assert other_language(text) is None


def test_a_sentence_in_another_language_is_reported_and_never_changed(substituter):
    spanish = "Mi tarjeta no ha llegado y necesito pagar la red social con el dinero real."
    found = substituter.suggest(spanish, target="red")
    assert (found.substitutes, "Spanish" in found.target_warning) == ([], True)
    assert substituter.augment(spanish, min_score=0) == []
    mixed = f"{spanish} That was the whole of the angry message that we got."
    starts = [each.start for each in substituter.suggest_all(mixed)]
    assert min(starts) > len(spanish)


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


def test_the_entailment_model_agrees_with_itself_in_int8_and_in_any_company():
    folder = find_model(MODELS.entailment).folder()
    pairs = [("It is hot.", "It is cold."), ("It is hot.", "It is extraordinarily warm here.")]
    exact, fast = (PairClassifier(folder, "cpu", each) for each in ("fp32", "int8"))
    found = fast.log_probabilities(pairs, 0)
    assert found == pytest.approx(exact.log_probabilities(pairs, 0), abs=0.5)
    assert found[:1] == fast.log_probabilities(pairs[:1], 0)
