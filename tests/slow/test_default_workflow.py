"""The `default` preset through real Snakemake: its two systems, and what a run prints."""

import json
import re

import pytest

from lexsubcon.io import tables
from support.checkout import Checkout, tiny_paper

TARGETS = "results/sample/metrics.json results/sample/report.html"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, tiny):
    config = tiny_paper(tiny) | {"preset": "default", "limit": None}
    config["models"]["senses"] = str(tiny.encoder)
    return Checkout(tmp_path_factory.mktemp("default"), config)


@pytest.fixture(scope="module")
def first_run(checkout):
    run, folder = checkout.run(target=TARGETS, detail=False), checkout.root / "results/sample"
    read = {name: tables.read(folder / f"{name}.parquet") for name in ("candidates", "ranking")}
    return run.log, checkout.metrics(), read


def test_the_one_pass_model_adds_candidates_to_the_papers_and_the_best_come_first(first_run):
    _, result, read = first_run
    added = read["candidates"].filter(in_paper=False)
    assert 0 < len(added) < len(read["candidates"]) / 2
    assert len(read["ranking"].filter(rank=1).join(added, ["instance", "candidate"])) > 0
    assert result["metrics"]["best"] > result["paper"]["best"]


def test_a_run_opens_with_its_method_and_closes_with_its_figures(checkout, first_run):
    printed, result, _ = first_run
    assert re.search(r"^Preset default, with the weights proposal .* one_pass 1\.$", printed, re.M)
    assert re.search(r"^\[\d+/\d+\] validation: sample test \(0:\d\d:\d\d\)$", printed, re.M)
    figures = [f"{result[system]['p_at_1']:.2f}" for system in ("metrics", "paper")]
    assert ["P@1", *figures] in map(str.split, printed.splitlines())
    assert re.search(r"results/sample/ .* metrics.json, .* report.html", printed)
    assert len(printed.splitlines()) < 100
    assert "rule validation:" not in printed
    log = re.search(r"^Snakemake's log: (.*)", printed, re.M)[1]
    assert "rule validation:" in (checkout.root / log).read_text()


def test_so_does_a_run_with_nothing_to_do(checkout, first_run):
    checkout.run()
    printed = checkout.run(detail=False).log
    assert "Nothing to be done" in printed
    assert "sample test, 20 instances, in percent" in printed


def test_a_failed_job_shows_its_detail(checkout, first_run):
    with checkout.edited("pipeline/lexsubcon/substitution/ranking.py", "= 1e-9", "= 1 / 0"):
        printed = checkout.run(detail=False, succeeds=False).log
    assert "ZeroDivisionError" in printed
    assert "Error in rule rank" in printed


def test_the_report_has_both_systems(checkout, first_run, open_report):
    report = open_report(checkout.root / "results/sample/report.html")
    row = report.page.locator("#metrics tr", has_text="the paper's candidates and weights")
    assert f"{first_run[1]['paper']['oot']:.2f}" in row.inner_text()


def test_the_papers_figures_are_those_of_a_run_of_its_system_alone(checkout, first_run):
    weights = {"proposal": 0.05, "gloss": 0.05, "sentence": 1, "validation": 0.5}
    alone = (f"features={json.dumps(list(weights))}", f"weights={json.dumps(weights)}")
    checkout.run(*alone, "standardise=false", "proposal={scale: probability}")
    assert checkout.metrics()["metrics"] == checkout.metrics()["paper"] == first_run[1]["paper"]
