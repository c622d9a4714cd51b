"""`rate_similarity` and `lexsubcon similarity`, with the real models."""

import json

import numpy as np
import pytest

from lexsubcon import rate_similarity
from lexsubcon.api import similarity as rating
from lexsubcon.benchmark.datasets.cosimlex import read_cosimlex
from lexsubcon.cli.main import main
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.files import read_json
from lexsubcon.metrics.similarity import correlations
from lexsubcon.similarity.data_files import WEIGHTS_FILE
from support import starred

APART = "The *bank* lent money for a hotel on the *shore*."
ALIKE = "We rowed from the river *bank* to the far *shore*."


@pytest.fixture(scope="module", autouse=True)
def _unloading():
    yield
    rating._rater.cache_clear()


def test_the_shipped_line_follows_the_sample_on_its_scale():
    rated = read_cosimlex(RESOURCES / "sample/pairs.tsv")
    found = [rate_similarity(*map(starred, pair.contexts)) for pair, _ in rated]
    ours = np.array([[each.rating for each in one.contexts] for one in found])
    labelled = np.array([ratings for _, ratings in rated])
    assert min(correlations(ours, labelled).values()) > 0.75
    assert ours[labelled < 1].mean() < 5 < ours[labelled > 8].mean()


def test_the_command_prints_both_ratings_and_the_change(capsys):
    assert main(["similarity", APART, ALIKE, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    first, second = (each["rating"] for each in printed["contexts"])
    assert (first, printed["change"]) == (rate_similarity(APART).rating, second - first)
    assert printed["change"] > 1
    main(["similarity", APART, ALIKE])
    lines = [
        f"{first:5.2f}  bank, shore",
        f"{second:5.2f}  bank, shore",
        f"+{second - first:.2f}  change",
    ]
    assert capsys.readouterr().out.splitlines() == lines


def test_download_pins_the_four_models(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    assert main(["download", "--only", "similarity"]) == 0
    pinned = {name for path in tmp_path.rglob("pins.json") for name in read_json(path)["pins"]}
    assert pinned == set(read_json(WEIGHTS_FILE)["revisions"])


def test_one_text_has_no_change_and_a_word_is_most_like_itself():
    found = rate_similarity("A *cat* is a *cat*.")
    assert (found.change, found.contexts[0].text) == (None, "A cat is a cat.")
    assert 8 < found.rating <= 10


@pytest.mark.parametrize(
    ("language", "unlike", "alike"),
    [
        ("hr", "Na *stolu* spava *mačka*.", "Naš *auto* je stariji od njihova *automobila*."),
        ("Finnish", "*Kissa* nukkuu *pöydällä*.", "Hän oli *iloinen* ja *onnellinen*."),
        ("SL", "Na *mizi* spi *mačka*.", "Bila je *vesela* in *srečna*."),
    ],
)
def test_the_other_languages(language, unlike, alike):
    assert rate_similarity(unlike, alike, language=language).change > 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a *cat* and a dog"], "the text has 1 word in stars: mark exactly two"),
        ([APART, "*a* *b* *c*"], "the second text has 3 words in stars"),
        ([APART, ""], "the second text is empty"),
        (["*cat* and *42*"], "'42' is not a word"),
        ([APART + " " * 100_000], "past the limit of 100,000"),
        ([APART, "--language", "de"], "unknown language 'de'; choose from en (English), hr"),
    ],
)
def test_a_mistake_gets_one_line(capsys, arguments, cause):
    assert main(["similarity", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
