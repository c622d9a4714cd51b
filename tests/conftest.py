import os
import shutil
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from playwright.sync_api import sync_playwright

from lexsubcon import Substituter, tables
from lexsubcon.config import load_config
from lexsubcon.files import written_atomically
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.hub import find_model
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.store import make, plan_in_store
from support import BERT, MINILM, PROJECT
from support.report_page import ReportPage
from support.server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# The tests run in two processes, and torch crawls when its threads wait for a core.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def store():
    """The library's plan. The tables are slow to build, so those of `make sample` are taken."""
    plan = plan_in_store(load_config({}))
    for step in (plan.flow.wordnet, plan.flow.word_table):
        path = Path(step.paths()[0])
        made = PROJECT / "results" / path.relative_to(plan.results)
        if made.exists() and not path.exists():
            with written_atomically(path) as draft:
                shutil.copy(made, draft)
    return plan


@pytest.fixture(scope="session")
def wordnet_file(store):
    return make(store.flow.wordnet, store, threads=1)


@pytest.fixture(scope="session")
def substituter(store):
    return Substituter().load()


@pytest.fixture(scope="session")
def wordnet(wordnet_file):
    return WordNet(tables.read(wordnet_file))


@pytest.fixture(scope="session")
def toolkit(wordnet):
    """The real models of paper-small, with the encoder as it is before fine-tuning."""
    roles = ("senses", "gloss_encoder", "finetuned_encoder")
    folders = dict.fromkeys(roles, find_model(MINILM).folder())
    return Toolkit({"masked_lm": find_model(BERT).folder(), **folders}, "cpu", lambda: wordnet)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Folders of tiny models of the classes that the `paper` preset uses."""
    from support.tiny_models import build_all

    return build_all(tmp_path_factory.mktemp("models"), find_model(MINILM).folder())


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs the program chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser):
    """Opens a file, and fails the test if the page logs an error or asks for anything else."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))
    yield lambda path: ReportPage(page, path)
    page.close()
    assert faults == []


def _shared(name, variable):
    folder = Path(os.environ.get(variable) or PROJECT.parent / "shared" / name)
    if not folder.is_dir():
        pytest.skip(f"needs {name}, which may not be redistributed: set {variable} to that folder")
    return folder.resolve()


@pytest.fixture
def benchmark_data():
    return _shared("data", "LEXSUBCON_DATA")


@pytest.fixture
def scorer_cases():
    return _shared("scorer_cases", "LEXSUBCON_SCORER_CASES")
