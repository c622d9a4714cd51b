"""Every similarity method on the sample and tiny models, through real Snakemake."""

import json
import re

import numpy as np
import polars as pl
import pytest

from lexsubcon import rate_similarity
from lexsubcon.config.similarity_methods import ENCODERS, METHODS
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import tables
from lexsubcon.io.files import read_json
from lexsubcon.metrics.similarity import correlations
from lexsubcon.similarity.blending import Line
from lexsubcon.similarity.data_files import WEIGHTS_FILE
from lexsubcon.similarity.pair_table import as_contexts
from support import starred
from support.checkout import Checkout
from support.report_page import leave_and_come_back
from support.vector_files import write_elmo, write_vectors
from workflow_graph import graph

FOLDER = "results/sample/similarity"
TARGET = f"{FOLDER}/metrics.json"


@pytest.fixture(scope="module")
def config(tiny):
    encoders = {role: dict.fromkeys(("english", "other"), str(tiny.encoder)) for role in ENCODERS}
    encoders["bert"]["english"] = str(tiny.masked_lm)
    files = {"fasttext": "fasttext.bin", "word2vec": "words.bin", "elmo": "my elmo"}
    similarity = {"methods": list(METHODS), "encoders": encoders}
    return {
        "models": {"senses": str(tiny.encoder)},
        "similarity": similarity | {kind: {"en": name} for kind, name in files.items()},
    }


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, config):
    checkout = Checkout(tmp_path_factory.mktemp("similarity"), config)
    write_vectors(checkout.root)
    write_elmo(checkout.root / "my elmo")
    with checkout.edited("resources/sample/pairs.tsv", "We walked", "</script><b>We</b> walked"):
        yield checkout


@pytest.fixture(scope="module")
def first_run(checkout):
    run = checkout.run(target=f"{FOLDER}/report.html", flags=["--resources=gpu=2"])
    folder = checkout.root / FOLDER
    return run, read_json(folder / "metrics.json"), tables.read(folder / "scores.parquet")


def planned(**similarity):
    return graph(similarity=similarity).job("similarity_metrics", {"rated": "cosimlex"})[0]


def test_every_method_is_a_cached_table_and_has_its_correlations(checkout, first_run):
    _, result, scores = first_run
    assert (list(result["metrics"]), result["unavailable"]) == (list(METHODS), {})
    cached = (checkout.root / "results/cache/similarity_method").glob("*/*.parquet")
    assert len(list(cached)) == len(METHODS)
    human = scores["rating"].to_numpy().reshape(-1, 2)
    for method, found in result["metrics"].items():
        assert found == {"en": correlations(scores[method].to_numpy().reshape(-1, 2), human)}
        assert scores[method].n_unique() > 3
    assert result["metrics"]["simlex"]["en"]["subtask1"] is None


def test_only_the_rules_that_run_a_model_ask_for_a_gpu(first_run):
    jobs = re.findall(
        r"^(?:local)?rule (\w+):\n(?:    .*\n)*?    resources: (.*)", first_run[0].log, re.M
    )
    asking = {name for name, resources in jobs if "gpu=1" in resources}
    assert asking == {"pair_encoding", "pair_targets", "overlaps"}


def test_the_submission_files_hold_the_first_method(checkout, first_run):
    ratings = first_run[2]["default"].to_numpy().reshape(-1, 2)
    changes, both = (
        pl.read_csv(checkout.root / FOLDER / f"results_subtask{number}_en.tsv", separator="\t")
        for number in (1, 2)
    )
    assert (changes.columns, both.columns) == (["change"], ["sim_context1", "sim_context2"])
    assert np.array_equal(both, ratings)
    assert np.array_equal(changes["change"], ratings[:, 1] - ratings[:, 0])


def test_the_library_puts_the_workflows_measures_on_the_shipped_line(config, first_run, caplog):
    scores = first_run[2]
    line = Line(**read_json(WEIGHTS_FILE)["lines"]["english"])
    measures = {n: scores["-".join(n.split(".")[::-1])].to_numpy() for n in line.weights}
    expected = line.rate(measures)
    texts = map(starred, as_contexts(scores))
    found = [rate_similarity(text, config=config).rating for text in texts]
    assert found == pytest.approx(expected, abs=1e-5)
    assert min(found) < 10
    assert "the ratings were fitted to google-bert/bert-base-uncased" in caplog.text


@pytest.fixture
def page(checkout, first_run, browser):
    with browser.new_page() as page:
        faults = []
        page.on("pageerror", faults.append)
        page.goto((checkout.root / FOLDER / "report.html").as_uri())
        yield page
    assert faults == []


def test_the_report_says_what_its_figures_are_and_keeps_text_as_text(page):
    assert "is a correlation" in page.text_content("#about")
    assert "human" not in page.inner_text("body").lower()
    assert "</script><b>We</b> walked" in page.text_content("#pair")


def test_the_report_plots_every_rating_on_one_scale_also_after_back(page, first_run):
    _, result, scores = first_run
    page.select_option("#method", "a1-1")
    leave_and_come_back(page)
    assert page.input_value("#method") == "a1-1"
    figure = result["metrics"]["a1-1"]["en"]["subtask2"]
    assert f"{figure:.3f}" in page.text_content("#subtask2-title")
    dots = page.locator("#subtask2 circle")
    x, y = np.array(
        dots.evaluate_all("all => all.map(d => [d.cx, d.cy].map(n => n.baseVal.value))")
    ).T
    for place, name in ((x, "rating"), (-y, "a1-1")):
        assert np.corrcoef(place, scores[name])[0, 1] == pytest.approx(1, abs=1e-5)
    diagonal = sum(float(page.get_attribute("#subtask2 .diagonal", each)) for each in ("x1", "y1"))
    errors = (scores["a1-1"] - scores["rating"]).to_numpy()
    above = diagonal - x - y
    assert above / np.ptp(above) == pytest.approx(errors / np.ptp(errors), abs=1e-3)
    worst = page.locator("#errors button").first.text_content()
    assert worst.endswith(f"{np.abs(errors).max():.1f}")


def test_a_pair_is_pinned_by_mouse_or_keys_and_stays_with_another_method(page):
    def shown():
        return page.locator("#pair mark").all_text_contents()

    first, dot = shown(), page.locator("#subtask1 circle").nth(2)
    dot.dispatch_event("pointerover")
    assert shown() == ["factory", "plant"] * 2
    page.dispatch_event("#subtask1", "pointerleave")
    assert shown() == first
    dot.dispatch_event("click")
    page.dispatch_event("#subtask1", "pointerleave")
    page.select_option("#method", "a1-1")
    assert shown() == ["factory", "plant"] * 2
    reached = set()
    for key in ["ArrowLeft"] * 12 + ["ArrowRight"] * 12:
        page.press("#subtask1", key)
        reached.add(page.get_attribute("#subtask1 .chosen", "data-pair"))
    assert len(reached) == page.locator("#subtask1 circle").count()


def test_fewer_methods_run_no_model_and_a_missing_or_broken_file_is_named(checkout, first_run):
    run = checkout.run("similarity={methods: [a2, simlex]}", target=TARGET)
    assert run.rules == {"similarity_metrics"}
    assert json.loads((checkout.root / TARGET).read_text())["submitted"] == "a2"

    config = "similarity={methods: [a1-2], fasttext: {en: cut.vec}}"
    (message,) = checkout.run(config, target=TARGET, succeeds=False).messages
    assert re.search(r"'similarity.fasttext': .*cut.vec is not a file", message)
    (checkout.root / "cut.vec").write_bytes((checkout.root / "words.vec").read_bytes()[:900])
    (message,) = checkout.run(config, target=TARGET, succeeds=False).messages
    assert "cut.vec is not a fasttext file in text format, or is cut short" in message


def test_methods_without_their_files_are_listed_with_where_to_get_them():
    def unavailable(**similarity):
        return planned(**similarity).params["unavailable"]

    listed = unavailable()
    assert "default" not in listed
    assert list(listed["default+simlex"]) == ["sl"]
    assert "set similarity.fasttext.hr to cc.hr.300.bin" in listed["a1-2"]["hr"]
    assert "11356/1277" in listed["a2"]["fi"]
    assert "default+simlex" not in unavailable(simlex={"Slovene": "mine.csv"})
    with pytest.raises(LexSubConError, match=r"set similarity\.elmo\.en to a folder"):
        planned(methods=["a2"])


@pytest.mark.parametrize(
    ("similarity", "cause"),
    [
        ({"methods": ["best"]}, "'similarity.methods': unknown method 'best'"),
        ({"languages": ["de"]}, "unknown language 'de'"),
        ({"elmo": {"de": "x"}}, "unknown language 'de'"),
    ],
)
def test_unknown_names_are_refused(similarity, cause):
    with pytest.raises(LexSubConError, match=cause):
        planned(**similarity)
