import csv
import json

import pytest

from lexsubcon.benchmark.datasets import tsar
from lexsubcon.benchmark.datasets.splits import tsar_items
from lexsubcon.cli.main import main
from lexsubcon.io.manifest import read_manifest

GOLD = '"A vast sea\tvast\tvast\tvast\tvast\thuge\thuge\tbig\nWe commence.\tcommence\tstart\n'
ANSWERS = '"A vast sea\tvast\tvast\tHuge\tbig\tbig\thuge\n'


def evaluate(capsys, gold, answers):
    assert main(["evaluate", f"--gold={gold}", f"--tsar={answers}", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff\r\n" + text.replace("\n", "\t\t\r\n\t\t\r\n")]
)
def test_the_target_and_repeats_are_dropped_and_a_missing_item_scores_0(tmp_path, capsys, saved):
    for name, content in (("gold.tsv", GOLD), ("mine.tsv", ANSWERS)):
        (tmp_path / name).write_text(saved(content), encoding="utf-8")
    figures = evaluate(capsys, tmp_path / "gold.tsv", tmp_path / "mine.tsv")
    assert figures["map_at_3"] == round(100 * (1 / 2 + 2 / 3) / 3 / 2, 2)
    wanted = {"acc_at_1": 0, "potential_at_3": 50, "top_gold_at_2": 0, "top_gold_at_3": 50}
    assert {name: figures[name] for name in wanted} == wanted


def test_the_quotes_that_a_csv_writer_adds_change_nothing(tmp_path, capsys):
    gold, plain, quoted = (tmp_path / name for name in ("gold.tsv", "plain.tsv", "quoted.tsv"))
    gold.write_text(GOLD)
    plain.write_text(ANSWERS)
    with quoted.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerow(ANSWERS[:-1].split("\t"))
    assert evaluate(capsys, gold, quoted) == evaluate(capsys, gold, plain)


def test_compare_knows_the_files(tmp_path, capsys):
    (tmp_path / "gold.tsv").write_text(GOLD)
    gold = str(tmp_path / "gold.tsv")
    assert main(["compare", f"--gold={gold}", f"own={gold}", "--metrics=ACC@1"]) == 0
    assert "100.00" in capsys.readouterr().out


def test_the_official_scorers_figures(benchmark_data, scorer_cases, capsys):
    gold = benchmark_data / "tsar2022/tsar2022_en_test_gold.tsv"
    expected = json.loads((scorer_cases / "expected.json").read_text())["tsar"]
    assert evaluate(capsys, gold, scorer_cases / "tsar.tsv") == pytest.approx(expected, abs=0.011)


def test_each_split_is_as_its_manifest_says(benchmark_data, monkeypatch):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))
    for split in read_manifest().datasets["tsar2022"].splits.values():
        assert len(list(map(tsar.target_of, tsar_items([split], None).values()))) == split.items
