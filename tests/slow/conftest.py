import shutil

import pytest
import torch
from playwright.sync_api import sync_playwright

from lexsubcon import Substituter
from lexsubcon.api.user_cache import wordnet_file
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.hub import find_model
from lexsubcon.models.toolkit import Toolkit
from support import BERT, MINILM
from support.report_page import ReportPage

# The tests run in two processes, and torch crawls when its threads wait for a core.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def substituter():
    return Substituter().load()


@pytest.fixture(scope="session")
def wordnet():
    return WordNet(wordnet_file())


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
