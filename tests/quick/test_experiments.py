"""What the paper's tables and the tuning are planned from, and the search for weights."""

import itertools

import polars as pl
import pytest

from lexsubcon.benchmark.experiments import designs
from lexsubcon.benchmark.experiments.published import published
from lexsubcon.benchmark.experiments.tuning import GRID, Objective, tune
from lexsubcon.config import load_config
from lexsubcon.metrics.semeval import scored_items
from lexsubcon.metrics.summary import gold_from_rows
from lexsubcon.metrics.tally import deviation, mean_of, mean_tally, percent
from lexsubcon.substitution.ranking import in_tie_order
from support.made_up_run import WEIGHTS, MadeUpRun
from workflow_graph import graph


def behind(plan, rule, dataset="ls07", **wildcards):
    step, _ = plan.job(rule, {"dataset": dataset, **wildcards})
    return {each.key: each for each in step.behind}


def added(plan, rule, to="metrics", **wildcards):
    """The rules that a target needs beyond those of another."""
    made = behind(plan, to)
    return sorted(s.rule for key, s in behind(plan, rule, **wildcards).items() if key not in made)


@pytest.fixture(scope="module", params=["paper-small", "default"])
def plan(request):
    return graph(preset=request.param, experiments={"seeds": 3, "baseline": False})


def test_an_ablation_reads_only_what_the_run_has_cached(plan):
    assert added(plan, "paper_table", comparison="ablation") == added(plan, "costs_table") == []
    assert added(plan, "paper_table", comparison="gap_ablation", to="gap") == []


def test_another_seed_adds_only_what_it_touches(plan):
    touched = ["finetune"] * 2 + ["sentence"] * 2 if plan.root.config.weights["sentence"] else []
    assert added(plan, "paper_table", comparison="main") == touched


def test_the_strategies_and_the_baseline_use_no_ranker_and_no_encoder():
    plan = graph()
    names = [
        step.rule
        for step in behind(plan, "paper_table", "coinco", comparison="strategies").values()
    ]
    assert (names.count("pool"), "finetune" in names, "word_table" in names) == (5, False, False)
    theirs = designs.baseline(plan.root.config)
    assert (theirs.weights, theirs.standardise) == ({"proposal": 0.01, "validation": 1}, False)
    assert (theirs.pool.strategy, theirs.pool.relatives) == ("dropout", False)
    assert (theirs.proposal.scale, theirs.validation.mode) == ("log", "exact")


@pytest.mark.parametrize("dataset", ["ls07", "coinco"])
def test_every_published_row_has_one_of_ours(dataset):
    config = load_config({"preset": "paper"})
    rows = (
        designs.ablation(config).with_baseline(config).systems | designs.strategies(config).systems
    )
    assert published("paper", dataset, "test").keys() == rows.keys()
    assert published("paper", dataset, "trial") == {}


@pytest.mark.parametrize(
    ("dataset", "held_out"),
    [("ls07", ["sentence"]), ("coinco", ["learned"])],
)
def test_tuning_reads_no_test_split_and_holds_out_what_was_trained_there(dataset, held_out):
    plan = graph(split="test", features=["sentence", "learned"])
    read = [
        s.params["splits"] for s in behind(plan, "tune", dataset).values() if s.rule == "instances"
    ]
    assert read
    assert not any("test" in split["sentences"]["path"] for splits in read for split in splits)
    assert plan.job("tune", {"dataset": dataset})[0].params["out_of_fold"] == held_out


def test_the_mean_and_deviation_over_seeds():
    tallies = [mean_of({"1": 1, "2": second}) for second in (0, 0.2, 0.4)]
    assert (percent(mean_tally(tallies)), deviation(tallies)) == (60, 10)
    assert deviation(tallies[:1]) is None


@pytest.mark.parametrize("seed", range(4))
def test_the_search_maximises_the_scorers_best(seed):
    run = MadeUpRun.draw(40, seed)
    gold = gold_from_rows(run.instances["instance", "gold"].rows())
    terms = in_tie_order(run.ranking(), run.candidates)
    objective = Objective.of(terms, list(WEIGHTS), gold)
    tuned = tune(terms, WEIGHTS, gold)
    reached = objective(list(tuned.values()))
    assert 100 * reached / len(scored_items(gold)) == pytest.approx(
        run.metrics(tuned)["best"], abs=0.005
    )
    assert reached == pytest.approx(max(map(objective, list(itertools.product(GRID, GRID))[1:])))


def test_weights_stay_where_nothing_is_gained():
    run = MadeUpRun.draw(8)
    flat = run.ranking().with_columns(gloss=pl.lit(0.0), proposal=pl.lit(0.0))
    gold = gold_from_rows(run.instances["instance", "gold"].rows())
    assert tune(flat, WEIGHTS, gold) == tune(run.ranking(), WEIGHTS, {}) == WEIGHTS
