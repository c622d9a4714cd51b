"""report.html in a real browser, on made-up runs."""

import random
import re
import shlex

import polars as pl
import pytest
import yaml
from playwright.sync_api import expect

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.manifest import DataFile, Split
from lexsubcon.metrics.names import METRICS
from lexsubcon.substitution.ranking import KEYS
from support.made_up_run import WEIGHTS, MadeUpRun
from support.report_page import leave_and_come_back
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
    assert report.visible("no-weights", "config") == ["config"]
    report.weigh(gloss=0, proposal=0)
    assert report.visible("no-weights", "config") == ["no-weights"]


def test_published_figures_and_parts_of_speech(run, report):
    assert "Theirs (published)21.1" in report.text("metrics")
    report.page.select_option("#plotted", "p_at_1")
    verbs = run.metrics(instances=run.instances.filter(pos="v"))
    assert report.bars("by-pos")["verb, 11"] == verbs["p_at_1"]


def test_a_feature_shows_its_value_and_its_weighted_lead_over_the_items_mean(run, report):
    ranking = run.ranking().filter(instance="0")
    cells = report.page.locator("details tbody tr").first.locator("td")
    values = cells.evaluate_all("cells => cells.map(cell => Number(cell.firstChild.data))")
    assert values == pytest.approx(ranking["score", *WEIGHTS].row(0), abs=1e-3)
    shares = [
        weight * (ranking[name][0] - ranking[name].mean()) for name, weight in WEIGHTS.items()
    ]
    texts = cells.locator("small").all_text_contents()
    shown = [float(text.replace("\N{MINUS SIGN}", "-")) for text in texts]
    assert shown == pytest.approx(shares, abs=1e-3)


def test_a_feature_without_weight_still_shows_its_values(run, report):
    report.weigh(gloss=0)
    ranking = run.ranking({"gloss": 0, "proposal": 1}).filter(instance="0")
    shown = report.page.locator("details tbody tr td:nth-of-type(2)").all_text_contents()
    assert shown[:5] == [f"{value:.3f}no weight" for value in ranking["gloss"][:5]]
    assert ranking["gloss"][:5].sum() > 0


def test_the_task_the_gold_each_metric_and_each_feature_are_explained(run, report):
    assert "find the words that can replace" in report.text("about")
    assert "model-labelled" in report.text("about")
    meanings = report.page.locator("#metric-meanings dd").all_inner_texts()
    assert meanings == [METRICS[name].meaning for name in run.metrics()]
    assert all(meaning.endswith(".") for meaning in meanings)
    shown = report.page.locator(".meaning").all_inner_texts()
    assert shown == ["What gloss measures.", "What proposal measures."]


def test_after_back_the_figures_agree_with_the_controls(run, report):
    report.page.get_by_label("gloss slider").fill("0.07")
    report.page.fill("#search", "lemma3")
    leave_and_come_back(report.page)
    assert report.page.get_by_label("gloss slider").input_value() == "0.07"
    assert report.metrics() == list(run.metrics({"gloss": 0.07, "proposal": 1}).values())
    assert report.metrics() != list(run.metrics().values())
    assert report.text("found") == "5 of 45 items."


def test_the_keyboard_copies_the_config_and_show_more_keeps_the_place(report):
    assert report.copy("config") == report.text("config")
    assert report.copy("command") == report.text("command")
    report.tab_to("more")
    report.page.keyboard.press("Enter")
    assert report.page.text_content(":focus").count("id 20") == 1


def test_a_words_own_items_are_found_first_and_highlighted(open_report, tmp_path):
    run = MadeUpRun.draw(3, text="Authoring a *word*.")
    run.instances = run.instances.with_columns(
        lemma=pl.Series(["author", "bell", "ring"]),
        text=pl.col("text") + pl.Series(["", " They ring it.", ""]),
    )
    report = open_report(run.report(tmp_path))
    report.page.fill("#search", "ring")
    items = report.page.locator("summary")
    assert [re.search(r"id (\d)", text)[1] for text in items.all_text_contents()] == ["2", "1", "0"]
    assert set(items.first.locator(".hit").all_text_contents()) == {"ring"}


def test_the_gold_files_quirks_are_explained_and_the_score_stays_official(open_report, tmp_path):
    gold = [{"substitute": "display ", "count": 2}, {"substitute": "pn", "count": 1}]
    instances = MadeUpRun.draw(1).instances.with_columns(gold=pl.Series([gold]))
    run = MadeUpRun(instances, pl.DataFrame({"instance": "0", "candidate": ["display"]}))
    report = open_report(run.report(tmp_path))
    assert report.metrics()[0] == run.metrics()["best"] == 0
    assert report.page.locator(".gold .word").all_text_contents() == ["display 2"]
    space, name = report.page.locator(".quirk").all_inner_texts()
    assert "a space after “display”" in space
    assert "proper name" in name


def test_bars_have_an_axis_that_fits_their_lengths(report):
    report.page.select_option("#plotted", "oot")
    *_, last = map(float, report.page.locator("#by-pos .axis span").all_text_contents())
    assert report.text("ablation .axis") == report.text("by-pos .axis")
    bars = report.page.locator("#by-pos .bar")
    shares = bars.evaluate_all("all => all.map(b => b.offsetWidth / b.parentNode.offsetWidth)")
    expected = [value / last for value in report.bars("by-pos").values()]
    assert shares == pytest.approx(expected, abs=0.01)


def test_in_a_narrow_window_a_result_is_in_view_while_a_slider_moves(run, report):
    report.page.set_viewport_size({"width": 640, "height": 360})
    slider = report.page.get_by_label("proposal slider")
    slider.scroll_into_view_if_needed()
    slider.fill("0.1")
    for shown in (slider, report.page.locator("#glance")):
        expect(shown).to_be_in_viewport(ratio=0.99)
    assert f"best {run.metrics({'gloss': 0.5, 'proposal': 0.1})['best']:.2f}" in report.text(
        "glance"
    )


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
    assert report.visible("no-items") == []
    report.page.fill("#search", "(nothing")
    assert report.visible("no-items") == ["no-items"]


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
