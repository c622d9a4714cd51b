"""The library's models and tables, in the user's cache: the workflow's stages, run in process."""

import logging
from pathlib import Path

import torch

from lexsubcon.config import Config
from lexsubcon.core.locations import downloads
from lexsubcon.io import tables
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.pins import read_pins
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.ranker.file import RankerFile, mismatch_warning
from lexsubcon.workflow.planning.downloads import model_download, pin_file
from lexsubcon.workflow.running import Order, made_once, shared_table

logger = logging.getLogger(__name__)


def open_toolkit(config: Config, encoder: Path | None = None) -> Toolkit:
    """Downloads and builds what is missing. With nothing missing it needs no network."""
    device = library_device(config)
    pin_files = {role: _pinned(role, getattr(config.models, role)) for role in config.hub_roles()}
    pins = {role: read_pins(path)[role] for role, path in pin_files.items()}
    folders = {role: pin.folder() for role, pin in pins.items()}
    files = {"wordnet": wordnet_file()}
    if config.pool.mode == "wide":
        described = {role: pin.describe() for role, pin in pins.items()}
        ranker = RankerFile.read(config.ranker_file)
        if mismatches := ranker.mismatches(described, config.ranker_settings()):
            logger.warning(mismatch_warning(mismatches))
        inputs = {f"models/{role}": [str(pin_files[role])] for role in ("masked_lm", "senses")}
        order = Order(
            "word_table",
            "tables.word_table",
            {"precision": config.precision},
            inputs | {"wordnet": [str(files["wordnet"])]},
            runs_models=True,
            device=device,
            threads=torch.get_num_threads(),
        )
        files |= {"word_table": shared_table(order), "ranker": config.ranker_file}
    return Toolkit(
        folders | ({"finetuned_encoder": encoder} if encoder else {}),
        device,
        lambda: WordNet(tables.read(files["wordnet"])),
        select_precision(config.precision, device),
        files,
    )


def library_device(config: Config) -> str:
    threads = min(config.threads, torch.get_num_threads())  # the program may have asked for fewer
    return select_device(config.device, threads)


def wordnet_file() -> Path:
    checksums = read_manifest().wordnet.files
    return shared_table(Order("wordnet", "tables.wordnet", {"checksums": checksums}))


def model_folder(name: str) -> Path:
    return read_pins(_pinned(name, name))[name].folder()


def _pinned(role: str, name: str) -> Path:
    """The file that pins a model's revision."""
    download = model_download({role: name})
    order = Order("fetch", "fetch.fetch", {"download": download})
    return made_once(pin_file(downloads() / "cache", download), order, "pins")
