"""`suggest_all`, its choice of targets, and `prefer="simpler"`."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordfreq import zipf_frequency

from lexsubcon import LexSubConError
from lexsubcon.cli import main as cli
from lexsubcon.cli import suggest
from lexsubcon.substitution.suggestions import whole_text_dict
from lexsubcon.substitution.wording.targets import TargetFinder

TEXT = "🦊 Ann will look into it. The meal consists of 3 awful *big* parts."
PIECES = ["look", "into", "up", "give", "hot", "dog", "Big", "🦊", "İ", "`", ".", "a", "lot", "\n"]
HARD = "We will commence the big task, and purchase a colossal car."


@pytest.fixture(scope="module")
def finder(wordnet):
    return TargetFinder(wordnet)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We looked into it, and it consists of wood.", "looked into|consists of|wood"),
        ("They must comply with it, and try to leave.", "comply with|try|leave"),
        ("This type of hot dog is no more.", "type|hot dog"),
        ("Numerous people agree. We saw Mr. Grant in Paris.", "Numerous|people|agree|saw"),
        ("Swift Logistics won. Sage left, so we thanked Sage.", "won|left|thanked"),
        ("See https://big.dog/cat or `look into big` for twenty 3rd parts.", "See|parts"),
        ("It was big\u2014huge, really", "big|huge|really"),
        ("It depends on approval.", "depends on|approval"),
        ("it is in the", ""),
    ],
)
def test_which_words_are_targets(finder, text, expected):
    assert "|".join(text[each.start : each.end] for each in finder.find(text)) == expected


@given(st.lists(st.sampled_from(PIECES)))
def test_targets_are_whole_words_in_order_and_never_overlap(finder, words):
    text = " ".join(words)
    found = finder.find(text)
    assert all(one.end < other.start for one, other in pairwise(found))
    assert all(set(text[each.start : each.end].split(" ")) <= set(words) for each in found)


def test_each_target_gets_what_suggest_gives_it(substituter):
    found = substituter.suggest_all(TEXT, top=3)
    assert [each.target for each in found] == ["look into", "meal", "consists of", "awful", "parts"]
    assert found[3] == substituter.suggest(TEXT, start=found[3].start, end=found[3].end, top=3)
    assert {"investigate", "examine"} & {each.word for each in found[0].substitutes}
    assert {"comprises", "includes", "contains"} & {each.word for each in found[2].substitutes}


@pytest.mark.parametrize("text", ["Bill saw it.", "Rose left.", "Hope is late."])
def test_a_name_that_opens_its_sentence_gets_no_answer(substituter, text):
    found = substituter.suggest_all(f"Bill them for it. {text}")
    assert [each.start for each in found if each.target.istitle()] == [0]


def test_min_score_drops_substitutes_and_then_their_targets(substituter):
    sure_from = min(e.substitutes[0].confidence for e in substituter.suggest_all(HARD)) + 1e-6
    every, sure = (substituter.suggest_all(HARD, min_score=least) for least in (None, sure_from))
    expected = {
        e.target: [one for one in e.substitutes if one.confidence >= sure_from] for e in every
    }
    assert 0 < len(sure) < len(every)
    assert {e.target: e.substitutes for e in sure} == {k: v for k, v in expected.items() if v}


def test_simpler_words_are_commoner_and_offered_only_for_hard_ones(substituter):
    found = substituter.suggest_all(HARD, prefer="simpler")
    assert [each.target for each in found] == ["commence", "colossal"]
    assert found[0].substitutes[0].word in ("begin", "start")
    for each in [*found, substituter.suggest(HARD, target="purchase", prefer="simpler")]:
        assert each.substitutes
        for one in each.substitutes:
            assert one.frequency == zipf_frequency(one.word, "en")
            assert one.frequency > zipf_frequency(each.target, "en")


def test_the_longest_text_keeps_its_offsets_and_is_not_copied_for_each_answer(substituter):
    text = ("It is in the. " * 3570 + "It was an awful one. ").ljust(50_000)[-50_000:] * 2
    found = substituter.suggest_all(text)
    assert [each.target for each in found] == ["awful", "awful"]
    assert found[1].start == text.rindex("awful")
    assert " a terrible one." in found[1].substitutes[0].text
    assert len(json.dumps(whole_text_dict(text, found))) < 1.5 * len(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "a" * 100_001}, "past the limit"),
        ({"text": " "}, "empty"),
        ({"text": HARD, "prefer": "harder"}, "only be 'simpler'"),
        ({"text": HARD, "min_score": 2}, "min_score is 2"),
        ({"text": HARD, "top": 0}, "top must be"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_mistake_is_named(substituter, arguments, cause):
    with pytest.raises(LexSubConError, match=cause):
        substituter.suggest_all(**arguments)


def test_the_command(substituter, monkeypatch, capsys):
    monkeypatch.setattr(suggest, "make_substituter", lambda options: substituter)
    text = "An awful one."
    assert cli.main(["suggest", "--all", text, "--json", "--top=1"]) == 0
    (found,) = substituter.suggest_all(text, top=1)
    assert json.loads(capsys.readouterr().out) == {"text": text, "suggestions": [found.to_dict()]}
    assert cli.main(["suggest", "--all", text]) == 0
    assert capsys.readouterr().out.startswith(f"3  awful  {found.substitutes[0].word} 0.")
    assert cli.main(["suggest", "--all", text, "--target=awful"]) == 1
    assert cli.main(["suggest", "An *awful* one.", "--min-score=0.5"]) == 1
