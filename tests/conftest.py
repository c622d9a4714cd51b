import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from support import PROJECT
from support.server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The quick tier, when it is run alone, must do without torch."""
    if all("tests/quick" in Path(each).resolve().as_posix() for each in config.args):
        sys.addaudithook(_refuse_torch)


def _refuse_torch(event, arguments):
    if event == "import" and arguments[0] == "torch":
        raise ImportError("a test that needs torch belongs in tests/slow")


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
