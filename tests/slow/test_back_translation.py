import pytest

from lexsubcon.models.translator import Translator
from lexsubcon.substitution.training.back_translation import back_translate
from lexsubcon.substitution.training.pairs import build_pairs, substitutes_by_kind
from support import marked
from support.tiny_models import LESSONS

BRIGHT = marked("the *bright* boy answered every question .", "bright.a")


def translator(calls=None, **routes):
    """Leaves text alone, apart from what `routes` lists for a pair of languages."""

    def translate(sentences, source, target):
        if calls is not None:
            calls.append((source, target, list(sentences)))
        changes = routes.get(f"{source}_{target}", {})
        return [changes.get(sentence, sentence) for sentence in sentences]

    return translate


def test_the_target_is_found_again_in_its_new_form():
    back = "The brightest boy, brightly dressed, answered."
    row = back_translate([BRIGHT], translator(fr_en={BRIGHT.text: back})).row(0, named=True)
    assert (row["status"], row["route"], row["tag"]) == ("kept", "en-fr-en", "JJS")
    assert row["text"][row["start"] : row["end"]] == "brightest"


def test_only_an_unchanged_sentence_takes_the_second_pivot():
    hard = marked("a *hard* question", "hard.a")
    calls = []
    retyped = "The bright boy answered every question."
    translate = translator(
        calls,
        fr_en={hard.text: "one hard question", BRIGHT.text: retyped},
        es_en={BRIGHT.text: "the bright lad answered all questions"},
    )
    table = back_translate([BRIGHT, hard], translate)
    assert table.select("status", "route").rows() == [("kept", "en-fr-es-en"), ("kept", "en-fr-en")]
    assert calls[-2:] == [("fr", "es", [BRIGHT.text]), ("es", "en", [BRIGHT.text])]


@pytest.mark.parametrize("leg", ["en_fr", "fr_en"])
@pytest.mark.parametrize(
    ("output", "status"),
    [
        ("", "empty"),
        (" . ", "empty"),
        (None, "too_long"),
        ("the bright boy of the age of the age of the age", "looping"),
        ("the bright bright bright boy answered every question", "looping"),
        ("the bright boy answeredededed every question", "looping"),
        ("bright boy", "too_short"),
        ("the clever boy answered every question brightly", "target_lost"),
        (BRIGHT.text, "unchanged"),
    ],
)
def test_bad_output_is_labelled_and_has_no_span(leg, output, status):
    table = back_translate([BRIGHT], translator(**{leg: {BRIGHT.text: output}}))
    assert table.select("status", "start").rows() == [(status, None)]


def test_sentences_go_one_by_one_so_a_dropped_one_is_noticed():
    instance = marked("Dr. Lee was *bright*. She left early! Nobody knew why .", "bright.a")
    calls = []
    table = back_translate([instance], translator(calls, en_fr={"She left early!": ""}))
    assert calls == [("en", "fr", ["Dr. Lee was bright.", "She left early!", "Nobody knew why ."])]
    assert table["status"].to_list() == ["empty"]


def test_marian_gets_a_language_code_only_where_it_has_one(tiny):
    marian = Translator(tiny.marian, "cpu")
    assert marian.prompt("bonjour", "fr", "en") == "bonjour"
    sentences = ["the bright boy", "boy " * 300, "a very hard question came last"]
    expected = [LESSONS.get(f">>fr<< {sentence}") for sentence in sentences]
    assert marian.translate(sentences, "en", "fr") == expected
    assert marian.translate(sentences[:1], "en", "es") == ["el chico listo"]


def test_pairs_cover_gold_and_synonyms_in_both_sentences(wordnet):
    instance = marked("They *bought* a boat.", "buy.v")
    kinds = substitutes_by_kind(instance, ["pick up", "pn"], wordnet.synset("buy.v.01"), wordnet)
    others = {word for word, kind in kinds.items() if kind == "other_sense"}
    assert others == {"bribe", "corrupt", "grease one's palms"}
    positives = {word: kind for word, kind in kinds.items() if word not in others}
    pairs = build_pairs(
        instance, marked("He *buys* it.", "buy.v"), positives, {"pick up": 1, "pn": 2}
    )
    assert pairs["grade"].to_list() == [1, 0.5, 1, 0.5]
    assert pairs.select("kind", "back_translated", "original", "substituted").rows() == [
        ("synonym", False, "They bought a boat.", "They purchased a boat."),
        ("gold", False, "They bought a boat.", "They picked up a boat."),
        ("synonym", True, "He buys it.", "He purchases it."),
        ("gold", True, "He buys it.", "He picks up it."),
    ]
