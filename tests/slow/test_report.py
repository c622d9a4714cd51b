"""report.html in a real browser, on made-up runs."""

import random
import shlex

import polars as pl
import pytest
import yaml

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.manifest import DataFile, Split
from lexsubcon.substitution.ranking import KEYS
from support.made_up_run import WEIGHTS, MadeUpRun
from support.swords import benchmark

OTHER_WEIGHTS = [{"gloss": 0, "proposal": 1}, {"gloss": -0.3, "proposal": 1e-7}, WEIGHTS]


@pytest.fixture(scope="module")
def run():
    return MadeUpRun.draw(45)


@pytest.fixture
def report(run, open_report, tmp_path):
    return open_report(run.report(tmp_path, published={"Theirs": {"best": 21.1}}))


@pytest.mark.parametrize(("size", "seed"), [(1, 0), (32, 1), (160, 2), (301, 3)])
def test_the_metrics_equal_the_scorers_at_any_weights(size, seed, open_report, tmp_path):
    run = MadeUpRun.draw(size, seed)
    report = open_report(run.report(tmp_path))
    for weights in OTHER_WEIGHTS:
        report.weigh(**weights)
        assert report.metrics() == list(run.metrics(weights).values())


def test_so_do_those_of_swords(open_report, tmp_path):
    draw = random.Random(0)
    words = "car cars auto autos bus van cab taxi lorry truck coach wagon cart jeep Jeep".split()  # noqa: SIM905

    def rated():
        votes = ["TRUE", "FALSE", "FALSE", "UNSURE"]
        return {word: draw.choices(votes, k=3) for word in draw.sample(words, draw.randint(1, 14))}

    targets = {f"t{number}": ("Two *cars* left.", "NOUN", rated()) for number in range(12)}
    (tmp_path / "swords.json").write_bytes(benchmark(targets))
    file = DataFile(path=str(tmp_path / "swords.json"))
    split = Split(sentences=file, gold=file, items=12, format="swords")
    instances = pl.DataFrame(read_split(split, "utf-8"), INSTANCES)
    candidates = pl.DataFrame([(name, w) for name in targets for w in words], KEYS, orient="row")
    run = MadeUpRun(instances, candidates, swords=[split])
    report = open_report(run.report(tmp_path))
    for weights in OTHER_WEIGHTS:
        report.weigh(**weights)
        assert report.metrics() == list(run.metrics(weights).values())


def test_a_slider_reranks_and_gives_the_config_and_can_be_reset(run, report):
    before, weights = report.answers(), {"gloss": 0.07, "proposal": 1}
    report.page.get_by_label("gloss slider").fill("0.07")
    ranking = run.ranking(weights).filter(pl.col("rank") <= 10)
    expected = [ranking.filter(instance=str(n))["candidate"].to_list() for n in range(20)]
    assert report.answers() == expected != before
    config = {"preset": "paper", "results_dir": "my results", "weights": weights}
    assert yaml.safe_load(report.text("config")) == config
    assert shlex.split(report.text("command"))[2] == "my results/made-up/metrics.json"
    report.page.click("#reset")
    assert report.answers() == before


def test_an_emptied_box_keeps_its_weight_and_no_weight_at_all_is_flagged(run, report):
    report.weigh(gloss="")
    assert report.metrics() == list(run.metrics().values())
    assert report.visible("no-weights") == []
    report.weigh(gloss=0, proposal=0)
    assert report.visible("no-weights") == ["no-weights"]


def test_published_figures_and_parts_of_speech(run, report):
    assert "Theirs (published)21.1" in report.text("metrics")
    report.page.select_option("#plotted", "p_at_1")
    verbs = run.metrics(instances=run.instances.filter(pos="v"))
    assert report.bars("by-pos")["verb, 11"] == verbs["p_at_1"]


def test_a_features_share_is_its_weighted_lead_over_the_items_mean(run, report):
    ranking = run.ranking().filter(instance="0")
    shares = [
        weight * (ranking[name][0] - ranking[name].mean()) for name, weight in WEIGHTS.items()
    ]
    cells = report.page.locator("details tbody tr").first.locator("td").all_text_contents()
    shown = [float(text.replace("\N{MINUS SIGN}", "-")) for text in cells]
    assert shown == pytest.approx([ranking["score"][0], *shares], abs=1e-3)


def test_searching_filtering_and_paging(report):
    report.page.click("#more")
    assert len(report.answers()) == 40
    found = {}
    for outcome in ("right", "outranked", "missed", ""):
        report.page.select_option("#outcome", outcome)
        found[outcome] = int(report.text("found").split()[0])
    assert found["right"] + found["outranked"] + found["missed"] == found[""] == 45
    assert all(found.values())
    report.page.fill("#search", "LEMMA3  lamp")
    assert report.text("found") == "5 of 45 items."
    report.page.select_option("#pos", "r")
    assert report.text("found") == "2 of 45 items."


@pytest.mark.parametrize(("split", "warns"), [("test", True), ("all", True), ("trial", False)])
def test_choosing_weights_on_a_test_split_is_warned_against(
    run, open_report, tmp_path, split, warns
):
    assert bool(open_report(run.report(tmp_path, split)).visible("test-warning")) == warns


def test_users_text_stays_text(open_report, tmp_path):
    left, word, right = "🦊 </script><!-- $data &amp; ", "<b>bold</b>", " <i>\u2028${1}</i>"
    drawn = MadeUpRun.draw(1, text=f"{left}*{word}*{right}")
    candidates = pl.DataFrame({"instance": "0", "candidate": ["<u>word</u>"]})
    report = open_report(MadeUpRun(drawn.instances, candidates).report(tmp_path, dataset=word))
    assert report.page.text_content(".text") == left + word + right
    assert (report.page.text_content("mark"), report.answers()) == (word, [["<u>word</u>"]])
    assert report.page.locator("b, i, u").count() == 0
