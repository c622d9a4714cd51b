import os
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from hypothesis import settings

from lexsubcon import tables
from lexsubcon.datasets.wordnet_download import fetch_wordnet
from lexsubcon.datasets.wordnet_reader import read_wordnet
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.hub import find_model
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.planning.codehash import code_hash
from support import BERT, MINILM, PROJECT
from support.server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# The tests run in two processes, and torch crawls when its threads wait for a core.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def wordnet_file(pytestconfig):
    name = code_hash("lexsubcon.datasets.wordnet_reader")
    path = pytestconfig.cache.mkdir("wordnet") / f"{name}.parquet"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            tables.write(read_wordnet(fetch_wordnet()), path, {})
    return path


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
