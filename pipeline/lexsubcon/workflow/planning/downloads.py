"""What the rule `fetch` is asked for. The library pins its models under the same keys."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexsubcon.config import Config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.files import digest
from lexsubcon.io.manifest import DataFile
from lexsubcon.io.prepared import file_states
from lexsubcon.models.hub import find_models, folder_files, local_folder
from lexsubcon.models.pins import read_pins
from lexsubcon.workflow.planning.runs import Made, Run

# Short, because a run whose models are all pinned must also start without a network.
TIMEOUT_SECONDS = 3.0
RETIRED = "stand-in-retired"  # an empty file beside the pins
Download = dict[str, Any]


def model_download(names: Mapping[str, str], stand_in: str | None = None) -> Download:
    """A model that is retrained in its folder must not reuse the old one's results."""
    folders = filter(None, map(local_folder, filter(None, [*names.values(), stand_in])))
    states = file_states(folder / file for folder in folders for file in folder_files(folder))
    return {"names": dict(names), "stand_in": stand_in, "local_files": states}


def download_key(download: Download) -> str:
    """It has no code in it, and must never change: pinned revisions outlast an upgrade by it."""
    return digest(["fetch_model", "", download, {}])


def pin_file(cache: Path, download: Download) -> Path:
    return cache / "models" / download_key(download) / "pins.json"


def model(run: Run, role: str, name: str) -> Made:
    return _fetched(run, role_download(run.config, role, name))


def role_download(config: Config, role: str, name: str) -> Download:
    return model_download({role: name}, config.models.stand_ins.get(name))


def data_files(run: Run, files: Iterable[DataFile]) -> list[Made | Path]:
    """A file that has no address needs no download."""
    return [
        run.made_by("fetch", kind="data", download={"file": file.model_dump()})
        if file.url
        else RESOURCES / file.path
        for file in dict.fromkeys(files)
    ]


def dataset_files(run: Run) -> list[Made | Path]:
    """With the list of the items that may not be trained on, if there is one."""
    overlaps = filter(None, (split.not_for_training for split in run.splits))
    lists = [run.made_by("fetch", kind="data", download={"overlap": each}) for each in overlaps]
    return [*data_files(run, run.files), *lists]


def wordnet_files(run: Run) -> Made:
    return run.made_by("fetch", kind="data", download={"wordnet": "3.0"})


def translator(run: Run) -> Made:
    return _fetched(run, _translator(run.config))


def retire_stand_ins(config: Config) -> None:
    """Once the models that one stands in for can be had, what used it gets a new key."""
    named = [(role, name) for role, name in config.models if isinstance(name, str)]
    for download in [_translator(config), *(role_download(config, *each) for each in named)]:
        retire_stand_in(config.cache_folder, download)


def retire_stand_in(cache: Path, download: Download) -> None:
    pins = pin_file(cache, download)
    if not download["stand_in"] or not pins.exists() or pins.with_name(RETIRED).exists():
        return
    with suppress(LexSubConError):
        if any(pin.stands_in_for for pin in read_pins(pins).values()):
            for role, name in download["names"].items():
                find_models({role: name}, timeout=TIMEOUT_SECONDS, retries=0)
            pins.with_name(RETIRED).touch()


def in_force(cache: Path, download: Download) -> Download:
    """The download without its stand-in, if that is retired."""
    retired = pin_file(cache, download).with_name(RETIRED).exists()
    return model_download(download["names"]) if retired else download


def _fetched(run: Run, download: Download) -> Made:
    current = in_force(run.config.cache_folder, download)
    return run.made_by("fetch", kind="models", download=current)


def _translator(config: Config) -> Download:
    chosen = config.models.translator
    names = {f"translator_{pair}": name for pair, name in chosen if pair != "stand_in"}
    return model_download(names, chosen.stand_in)
