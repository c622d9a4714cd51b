"""The paper's tables, the tuning and the report on the sample, through real Snakemake."""

import csv
import json
import statistics

import polars as pl
import pytest
from transformers import AutoModel

from lexsubcon.io import tables
from support.checkout import Checkout, tiny_paper
from workflow_graph import planned

TABLES = ("main", "ablation", "costs", "strategies", "gap", "gap_ablation")
TARGETS = ("report.html", "gap.json", "tuned.yaml", *(f"tables/{name}.md" for name in TABLES))


@pytest.fixture(scope="module")
def config(tiny):
    # Every model job pays for importing torch, so two features stand for the four.
    fewer = {"features": ["proposal", "sentence"], "experiments": {"seeds": 2, "folds": 2}}
    return tiny_paper(tiny) | fewer | {"limit": 12}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, config):
    return Checkout(tmp_path_factory.mktemp("experiments"), config)


@pytest.fixture(scope="module")
def first_run(checkout):
    targets = " ".join(f"results/sample/{name}" for name in TARGETS)
    return checkout.run(target=targets, flags=["--resources=gpu=2"])


@pytest.fixture(scope="module")
def made(checkout, first_run):
    """The JSON files of the first run, by name."""
    folder = checkout.root / "results/sample"
    paths = [*folder.glob("*.json"), *folder.glob("tables/*.json")]
    return {str(p.relative_to(folder).with_suffix("")): json.loads(p.read_text()) for p in paths}


def values(made, table, row):
    return {
        name: each["value"]
        for name, each in made[f"tables/{table}"]["rows"][row]["metrics"].items()
    }


def test_the_tables_agree_with_the_runs_and_with_each_other(made):
    assert values(made, "ablation", "all features") == made["metrics"]["metrics"]
    assert values(made, "main", "seed 0") == made["metrics"]["metrics"]
    assert values(made, "gap_ablation", "all features") == made["gap"]["metrics"]
    assert values(made, "strategies", "mixup") == values(made, "ablation", "proposal alone")
    assert list(made["tables/gap"]["rows"]) == [*made["tables/ablation"]["rows"], "Zhou et al."]
    assert " ".join(made["tables/strategies"]["rows"]) == "mixup gaussian dropout mask keep"
    assert made["metrics"]["metrics"]["oot"] > 0


def test_each_seed_has_its_own_encoder_and_they_are_averaged(made, first_run):
    rows = made["tables/main"]["rows"]
    assert list(rows) == ["all features", "seed 0", "seed 1", "Zhou et al."]
    encoders = (rows[f"seed {n}"]["signature"]["models"]["finetuned_encoder"] for n in (0, 1))
    assert len({each["revision"] for each in encoders}) == 2
    oots = [values(made, "main", f"seed {n}")["oot"] for n in (0, 1)]
    mean = rows["all features"]["metrics"]["oot"]
    expected = (statistics.mean(oots), statistics.stdev(oots))
    assert (mean["value"], mean["deviation"]) == pytest.approx(expected, abs=0.01)
    assert (first_run.jobs("back_translation"), first_run.jobs("pairs")) == (1, 1)


def test_costs_are_the_recorded_times_and_the_models_parameters(checkout, made, tiny):
    rows = made["tables/costs"]["rows"]
    masked_lm, senses, encoder = (
        AutoModel.from_pretrained(folder).num_parameters()
        for folder in (tiny.masked_lm, tiny.glossbert, tiny.encoder)
    )
    assert rows["all features"]["parameters"] == masked_lm + senses + encoder
    assert rows["Zhou et al."]["parameters"] == masked_lm + senses  # two stages share one model
    seconds = rows["proposal"]["seconds"] + rows["sentence"]["seconds"]
    assert rows["all features"]["seconds"] == pytest.approx(seconds, abs=0.2)
    records = (checkout.root / "results/cache/sentence").glob("*/*.benchmark.tsv")
    read = (csv.DictReader(path.read_text().splitlines(), delimiter="\t") for path in records)
    assert rows["sentence"]["seconds"] in [round(float(next(each)["s"]), 1) for each in read]
    assert min(rows[name]["seconds"] for name in ("training the encoder", "Zhou et al.")) > 0


def test_no_item_is_tuned_on_by_an_encoder_that_saw_its_lemma(checkout, config, made):
    tune, *_ = planned("tune", "sample", **config)

    def lemmas(step):
        instances = tables.read(checkout.root / step.made["instances"][0].paths()[0])
        named = pl.read_parquet(checkout.root / step.paths()[0])["instance"].to_list()
        return set(instances.filter(pl.col("instance").is_in(named))["lemma"])

    for fold in (0, 1):
        sentence, _ = tune.made[f"features/sentence/{fold}"]
        scored, trained = (
            lemmas(sentence),
            lemmas(sentence.made["models"][0].made["pairs"][0]),
        )
        assert scored
        assert trained
        assert not scored & trained
    assert (made["tuning"]["split"], made["tuning"]["out_of_fold"]) == ("trial", ["sentence"])


def test_tuned_weights_are_a_config(checkout, made):
    metrics = made["tuning"]["metrics"]
    assert metrics["tuned"]["best"] >= metrics["before"]["best"]
    checkout.shell(
        "lexsubcon run results/sample/metrics.json --configfile results/sample/tuned.yaml"
    )
    assert checkout.metrics()["signature"]["weights"] == made["tuning"]["weights"]["tuned"]


def test_the_reports_config_reproduces_its_metrics_and_the_ablations(checkout, made, open_report):
    report = open_report(checkout.root / "results/sample/report.html")
    assert report.metrics() == list(made["metrics"]["metrics"].values())
    assert "model-labelled" in report.text("about")
    report.page.select_option("#plotted", "oot")
    rows = made["tables/ablation"]["rows"]
    assert report.bars("ablation") == {row: values(made, "ablation", row)["oot"] for row in rows}
    report.weigh(proposal=0)
    (checkout.root / report.text("config-file")).write_text(report.copy("config"))
    checkout.shell(report.copy("command"))
    assert checkout.metrics()["signature"]["weights"]["proposal"] == 0
    assert checkout.metrics()["metrics"] == values(made, "ablation", "without proposal")
    assert report.metrics() == list(checkout.metrics()["metrics"].values())


def test_a_target_that_a_dataset_cannot_have_is_refused_with_the_reason(checkout):
    run = checkout.run(target="results/swords/tuned.yaml", succeeds=False)
    assert "swords has no training split with gold answers" in run.log
