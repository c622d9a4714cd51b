import csv
import io
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsubcon.benchmark.datasets.semeval import read_sentences
from lexsubcon.benchmark.evaluation.checking import read_checked
from lexsubcon.benchmark.evaluation.comparison import compare
from lexsubcon.benchmark.evaluation.reference import SemEvalReference, file_reference
from lexsubcon.cli.main import main
from lexsubcon.metrics.tally import mean_of

ITEMS = 40


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """`good` is right on the first 30 of 40 lemmas, and `poor` on the first 10."""
    monkeypatch.chdir(tmp_path)

    def write(name, separator, answer):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        lines = (f"word{n}.n {n} {separator} {answer(n)}\n" for n in range(ITEMS))
        (tmp_path / name).write_text("".join(lines))

    write("gold", "::", lambda n: "right 2;")
    write("good/predictions.best", "::", lambda n: "right" if n < 30 else "wrong")
    write("good/predictions.oot", ":::", lambda n: "wrong;right")
    write("poor.best", "::", lambda n: "right" if n < 10 else "wrong")
    write("poor.oot", ":::", lambda n: "wrong;right")

    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def cells(output):
    return {(row["metric"], row["system"]): row for row in csv.DictReader(io.StringIO(output))}


def test_runs_and_files_are_compared_with_the_first(run):
    found = cells(
        run("compare", "--gold=gold", "poor.best", "good", "poor.oot", "--format=csv").out
    )
    assert (found["best", "poor"]["value"], found["best", "poor"]["difference"]) == ("25.00", "")
    better, same = found["best", "good"], found["oot", "good"]
    assert (better["value"], better["baseline"], better["difference"]) == ("75.00", "poor", "50.00")
    assert 30 < float(better["difference_low"]) < 50 < float(better["difference_high"]) < 70
    assert (same["difference_low"], same["difference_high"]) == ("0.00", "0.00")


def test_the_figures_are_those_of_evaluate(run):
    scored = run("evaluate", "--gold=gold", "--best=poor.best", "--oot=poor.oot", "--json")
    found = cells(run("compare", "--gold=gold", "poor.best", "poor.oot", "--format=csv").out)
    values = {metric: float(row["value"]) for (metric, _), row in found.items()}
    assert values | {"scored_items": ITEMS, "items_with_mode": ITEMS} == json.loads(scored.out)


def test_the_table_marks_only_a_difference_whose_interval_leaves_out_zero(run):
    output = run(
        "compare", "--gold=gold", "poor.best", "poor.oot", "good", "--metrics=best,OOT"
    ).out
    assert [line.endswith("*") for line in output.splitlines()[2:6]] == [False, True, False, False]
    assert "40 items" in output


def test_latex_bolds_the_highest_and_leaves_a_missing_figure_blank(run):
    arguments = ("good", "poor.best", "--metrics=P@1,oot", "--format=latex")
    lines = run("compare", "--gold=gold", *arguments).out.splitlines()
    assert r"System & P@1 & oot \\" in lines
    assert r"{good} & \textbf{75.00} & \textbf{100.00} \\" in lines
    assert r"{poor} & 25.00 & -- \\" in lines


@pytest.mark.parametrize(
    ("style", "name", "written"),
    [
        ("latex", r"\input{x}_50%&", r"{\textbackslash{}input\{x\}\_50\%\&} & 25.00"),
        ("csv", "=1+1", "best,'=1+1,25.00"),
        ("table", "a\x1b[2Jb", "a [2Jb"),
    ],
)
def test_a_systems_name_stays_text(run, style, name, written):
    assert written in run("compare", "--gold=gold", f"{name}=poor.best", f"--format={style}").out


def test_two_files_of_one_kind_need_two_names(run):
    message = run("compare", "--gold=gold", "a=poor.best", "a=good", status=1).err
    assert "a has two best files" in message


@pytest.mark.parametrize("command", [("compare", "odd.best"), ("evaluate", "--best=odd.best")])
def test_missing_extra_and_repeated_ids_and_bad_lines_are_reported(run, tmp_path, command):
    odd = tmp_path / "odd.best"
    odd.write_text("a.n 0 :: right\na.n 0 :: wrong\na.n 77 :: right\n")
    done = run(*command, "--gold=gold")
    assert "odd.best, line 2 (1 in all): an id is repeated" in done.err
    assert "odd.best lacks 39 of the 40 gold ids, such as 1, which score 0\n" in done.err
    assert "odd.best has 1 ids that the gold lacks, such as 77" in done.err
    assert "2.50" in done.out
    odd.write_text("a.n 0 :: right\n\nright\n")
    assert "odd.best, line 3: expected" in run(*command, "--gold=gold", status=1).err


@pytest.mark.parametrize(
    ("dataset", "items", "tested"),
    [("coinco", 15415, 10027), ("coinco", 14633, 10027), ("ls07", 2003, 1703)],
)
def test_one_splits_answers_are_not_scored_against_the_gold_of_both(
    run, tmp_path, dataset, items, tested
):
    (tmp_path / "gold").write_text("".join(f"a.n {n} :: right 2;\n" for n in range(items)))
    (tmp_path / "a.best").write_text("".join(f"a.n {n} :: right\n" for n in range(tested)))
    for command in (["evaluate", "--best=a.best"], ["compare", "a.best"]):
        stopped = run(*command, "--gold=gold", status=1)
        assert (stopped.out, f"--dataset {dataset} --split test" in stopped.err) == ("", True)


def test_coincos_published_gold_needs_a_split(run, tmp_path, benchmark_data, monkeypatch):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))
    folder = benchmark_data / "coinco"
    ids = read_sentences(folder / "coinco_test.no_problematic.preprocessed", "latin-1")
    (tmp_path / "mine.best").write_text("".join(f"a.n {name} :: state\n" for name in ids))
    evaluate = ["evaluate", "--best=mine.best"]
    whole = run(*evaluate, "--gold", folder / "coinco_all.no_problematic.gold", status=1)
    assert "give --dataset coinco --split test" in whole.err
    assert "lacks" not in run(*evaluate, "--dataset=coinco").err
    assert "which score 0" in run(*evaluate, "--dataset=coinco", "--split=all").err


def test_a_run_is_checked_against_what_is_scored(run, tmp_path):
    def complaints(status=0, **result):
        ranker = {"dataset": "sample", "split": "trial"}
        stored = {"dataset": "sample", "instances": 2, "signature": {"limit": None}}
        stored |= {"format_version": 1, "trained_on": {"ranker": ranker}, **result}
        (tmp_path / "good/metrics.json").write_text(json.dumps(stored))
        return run("compare", "--dataset=sample", "--split=all", "good", status=status).err

    assert "its ranker was trained on sample trial, which is scored here" in complaints()
    assert "give --limit 2" in complaints(status=1, signature={"limit": 2})
    assert "a run on ls07, not on sample" in complaints(status=1, dataset="ls07")


def width(values, lemmas):
    (cell,) = compare({"a": {"best": mean_of(values)}}, ["best"], lemmas)
    return cell.score.high - cell.score.low


def test_the_interval_is_the_textbook_one_and_counts_lemmas_not_items():
    values = {str(n): float(n % 2) for n in range(400)}
    expected = 2 * 1.96 * 100 * 0.5 / math.sqrt(400)
    assert width(values, {name: name for name in values}) == pytest.approx(expected, rel=0.06)
    # Four items to a lemma, which succeed or fail together.
    clustered = {name: str(int(name) % 100) for name in values}
    assert width(values, clustered) == pytest.approx(2 * expected, rel=0.06)


@settings(max_examples=10)
@given(st.lists(st.tuples(st.floats(0, 0.9), st.sampled_from("abcde")), min_size=1, max_size=12))
def test_a_constant_gain_is_certain_however_the_items_vary(items):
    lemmas = {str(n): lemma for n, (_, lemma) in enumerate(items)}
    systems = {
        name: {"best": mean_of({str(n): value + gain for n, (value, _) in enumerate(items)})}
        for name, gain in (("a", 0), ("b", 0.1))
    }
    first, second = compare(systems, ["best"], lemmas)
    assert first.score.low - 0.01 <= first.score.value <= first.score.high + 0.01
    assert (second.difference.low, second.difference.high) == pytest.approx((10, 10))


@pytest.mark.parametrize(("given", "warns"), [("cpu", True), ("CPU;cpu", False)])
def test_letter_case_is_blamed_only_for_a_gold_word_that_is_missed(tmp_path, caplog, given, warns):
    (tmp_path / "a.oot").write_text(f"chip.n 1 ::: {given}\n")
    read_checked(tmp_path / "a.oot", "oot", SemEvalReference({"1": "chip"}, {"1": [("CPU", 2)]}))
    assert ("only by letter case" in caplog.text) == warns


@pytest.mark.parametrize(
    ("gold", "given", "warns"),
    [
        ("purchased", "purchase", True),
        ("pick up", "picked up", True),
        ("purchase", "purchased;purchase", False),
        ("purchased", "purchaser", False),
    ],
)
def test_inflection_is_blamed_only_for_a_gold_word_that_is_missed(
    tmp_path, caplog, gold, given, warns
):
    (tmp_path / "gold.txt").write_text(f"buy.v 1 :: {gold} 2;\n")
    (tmp_path / "a.oot").write_text(f"buy.v 1 ::: {given}\n")
    read_checked(tmp_path / "a.oot", "oot", file_reference(tmp_path / "gold.txt"))
    assert ("only by inflection" in caplog.text) == warns
