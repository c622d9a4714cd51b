import gzip
import json

import pytest

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.benchmark.datasets.swords import format_result, read_result, read_targets
from lexsubcon.cli.main import main
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import read_manifest
from support.swords import benchmark

T, F = "TRUE", "FALSE"
RATED = {
    "auto": [T, T, F],
    "autos": [T],
    "vehicle": [T, F],  # half is not enough to be acceptable
    "banana": [F, F],
    "car": [T, T],  # the target's own lemma
    "wagon": ["UNSURE"],
}


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.json.gz"
    path.write_bytes(gzip.compress(benchmark({"t1": ("The *cars* stopped.", "NOUN", RATED)})))
    return path


def test_the_scorer_matches_the_official_one(scorer_cases, benchmark_data, capsys):
    gold = benchmark_data / "swords/swords-v1.1_dev.json.gz"
    result = scorer_cases / "swords_dev.lsr.json"
    assert main(["evaluate", f"--gold={gold}", f"--swords={result}", "--json"]) == 0
    expected = json.loads((scorer_cases / "expected.json").read_text())["swords_dev"]
    assert json.loads(capsys.readouterr().out) == pytest.approx(expected, abs=0.005)


def test_a_worked_example(gold, tmp_path, capsys):
    words = ["car", "autos", "auto", "wagon", "banana", "truck"]
    result = tmp_path / "mine.lsr.json"
    result.write_text(format_result({"t1": [(word, -n) for n, word in enumerate(words)]}))
    assert main(["evaluate", f"--gold={gold}", f"--swords={result}", "--json"]) == 0

    def f(precision, recall):
        return round(200 * precision * recall / (precision + recall), 2)

    # Strictly the answers are auto, wagon, banana and truck; leniently, auto and banana.
    captured = capsys.readouterr()
    assert json.loads(captured.out) == {
        "lenient_a_f_at_10": f(1 / 2, 1),
        "lenient_c_f_at_10": f(1 / 2, 1 / 2),
        "strict_a_f_at_10": f(1 / 4, 1),
        "strict_c_f_at_10": f(1 / 4, 1 / 2),
    }
    assert "1 targets have fewer than 10 distinct answers" in captured.err


def test_dev_is_as_its_manifest_says(benchmark_data, monkeypatch):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))
    split = read_manifest().datasets["swords"].splits["dev"]
    targets = read_targets(benchmark_data / split.gold.path)
    spans = {r["instance"]: r["text"][r["start"] : r["end"]] for r in read_split(split, "utf-8")}
    assert spans == {name: target.word for name, target in targets.items()}
    assert len(spans) == split.items


def test_a_result_is_ordered_by_score_and_a_repeated_id_is_reported(tmp_path, caplog):
    path = tmp_path / "mine.json"
    path.write_text('\ufeff{"substitutes": {"t1": [["a", 1], ["b", 2.5]], "t1": []}}')
    assert read_result(path) == {"t1": ["b", "a"]}
    assert "1 ids are repeated, such as t1" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.json", '{"substitutes":\n{"t1": [["a" 1]]}}', r"mine\.json, line 2: not a SWORDS"),
        ("mine.json", '{"substitutes": {"t1": ["a"]}}', "at substitutes > t1 > 0"),
        ("mine.json", '{"substitutes": {"t1": [["a", NaN]]}}', "a score is nan"),
        ("mine.json", '{"t1": []}', "at substitutes, field required"),
        ("mine.json", "[" * 10**5, "not a SWORDS result"),
        ("mine.json.gz", "{}", "not a gzip file"),
    ],
    ids=["syntax", "no score", "NaN", "no substitutes", "nested", "not gzip"],
)
def test_a_bad_result_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(LexSubConError, match=cause):
        read_result(tmp_path / name)
