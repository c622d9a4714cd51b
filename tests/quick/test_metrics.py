import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.cli.main import main
from lexsubcon.metrics.summary import summarise, tally


def figures(substitutes, answers):
    given_answers = {"1": answers}
    metrics, counts = summarise(tally({"1": substitutes}, *[given_answers] * 3))
    return metrics | counts


@pytest.mark.parametrize("name", ["ls07", "coinco"])
def test_the_scorers_match_the_official_ones(name, scorer_cases, benchmark_data, capsys):
    gold = {"ls07": benchmark_data / "ls07/lst_test.gold", "coinco": scorer_cases / "coinco.gold"}
    files = [f"--{kind}={scorer_cases / name}.{kind}" for kind in ("best", "oot", "ranked")]
    assert main(["evaluate", f"--gold={gold[name]}", *files, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    expected = json.loads((scorer_cases / "expected.json").read_text())[name]
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=0.005)


def test_a_worked_example():
    found = figures([("clever", 3), ("smart", 2), ("able", 1)], ["smart", "dull", "clever"])
    assert found == {
        "best": round(100 * (5 / 6) / 3, 2),
        "best_mode": 0,
        "oot": round(100 * 5 / 6, 2),
        "oot_mode": 100,
        "p_at_1": 100,
        "p_at_3": round(100 * 2 / 3, 2),
        "r_at_10": round(100 * 2 / 3, 2),
        "gap": round(100 * (2 / 1 + 5 / 3) / (3 / 1 + 5 / 2 + 6 / 3), 2),
        "scored_items": 1,
        "items_with_mode": 1,
        "gap_items": 1,
    }


@pytest.mark.parametrize(
    ("substitutes", "answers", "expected"),
    [
        ([("clever", 1)], ["clever"], {"scored_items": 0, "best": None, "p_at_1": 100}),
        ([("pn", 3), ("hypnotic", 2), ("dull", 2)], ["dull"], {"best": 100, "best_mode": 100}),
        ([("a", 3), ("one", 1)], ["one"], {"best": 100, "best_mode": 100}),
        ([("well-lit", 2)], ["well-lit"], {"best": 100, "best_mode": 0, "gap": None}),
        ([("nonstop", 2)], ["non-stop"], {"best": 100, "p_at_1": 0}),
        ([("o'clock", 2)], ["oclock"], {"best": 100, "best_mode": 100}),
        ([("big", 2), ("large", 2)], ["big"], {"items_with_mode": 0, "best_mode": None}),
        ([("big", 2)], [*"abcdefghij", "big"], {"oot": 0, "oot_mode": 0, "r_at_10": 0}),
        ([("big", 2), ("large", 1)], ["big", "big"], {"p_at_3": 33.33, "r_at_10": 50}),
        ([("big", 2)], [], {"best": 0, "oot": 0, "p_at_1": 0, "gap": 0}),
        ([("big", 2), ("very big", 5)], ["very large", "big", "big"], {"gap": 100}),
    ],
)
def test_the_official_quirks(substitutes, answers, expected):
    found = figures(substitutes, answers)
    assert {key: found[key] for key in expected} == expected


words = st.text("abc", min_size=2, max_size=3)
gold_counts = st.dictionaries(words, st.integers(1, 6), min_size=2, max_size=10)


@given(gold_counts, st.lists(words, unique=True, max_size=15))
def test_no_answers_beat_the_gold_order(counts, answers):
    substitutes = sorted(counts.items(), key=lambda entry: -entry[1])
    perfect = figures(substitutes, [word for word, _ in substitutes])
    assert perfect["oot"] == perfect["gap"] == perfect["p_at_1"] == perfect["r_at_10"] == 100
    found = figures(substitutes, answers)
    assert 0 <= found["oot"] <= 100
    assert 0 <= found["gap"] <= 100
    assert found["best"] <= figures(substitutes, [substitutes[0][0]])["best"]
