"""The library's models and tables, in the user's cache: the workflow's stages, run in process."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexsubcon.config import Config
from lexsubcon.config.adapters import ONE_PASS, RECORD, AdapterRecord
from lexsubcon.config.features import ONE_PASS_ROLES
from lexsubcon.config.ranker import RankerFile, mismatch_warning
from lexsubcon.core.locations import downloads
from lexsubcon.core.threads import CORES, allowed_threads
from lexsubcon.io import tables
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.pins import read_pins
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.workflow.planning.downloads import (
    Download,
    in_force,
    model_download,
    pin_file,
    retire_stand_in,
    role_download,
)
from lexsubcon.workflow.running import Order, made_once, shared_table

logger = logging.getLogger(__name__)


def open_toolkit(config: Config, encoder: Path | None = None) -> Toolkit:
    """Downloads and builds what is missing. With nothing missing it needs no network."""
    device = library_device(config)
    config.check_adapters(ONE_PASS, *config.trained())
    pin_files = {role: _pinned_role(config, role) for role in config.hub_roles()}
    pins = {role: read_pins(path)[role] for role, path in pin_files.items()}
    folders = {role: pin.folder() for role, pin in pins.items()}
    described = {role: pin.describe() for role, pin in pins.items()}
    files = {"wordnet": wordnet_file()}
    for adapters in filter(None, (config.one_pass_files(), config.adapter_files())):
        record = AdapterRecord.read(next(iter(adapters.values())).with_name(RECORD))
        for warning in record.revision_warnings(described):
            logger.warning(warning)
        files |= {f"adapters/{name}": path for name, path in adapters.items()}
    if config.pool.mode == "wide" and not config.is_one_pass_alone:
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
            threads=CORES.threads,
        )
        files |= {"word_table": shared_table(order), "ranker": config.ranker_file}
    return Toolkit(
        folders | ({"finetuned_encoder": encoder} if encoder else {}),
        device,
        lambda: WordNet(files["wordnet"]),
        select_precision(config.precision, device),
        files,
    )


def tagged_table(config: Config, table: Path, limit: int | None) -> pl.DataFrame:
    """A user's table as the workflow reads it: the gold's lemmas depend on each target's form."""
    config.check_adapters(ONE_PASS)
    pins = {role: _pinned_role(config, role) for role in ONE_PASS_ROLES}
    for role, path in pins.items():
        read_pins(path)[role].folder()
    order = Order(
        "tagging",
        "own_tables.tagging",
        {"precision": config.precision, "only_labelled": False, "limit": limit},
        {"wordnet": [str(wordnet_file())], **{f"models/{r}": [str(p)] for r, p in pins.items()}},
        {"texts": [str(table)], f"adapters/{ONE_PASS}": [str(config.adapter_file(ONE_PASS))]},
        runs_models=True,
        device=config.device,
        threads=config.threads,
    )
    with TemporaryDirectory() as scratch:
        return tables.read(made_once(Path(scratch, "instances.parquet"), order, "table"))


def library_device(config: Config) -> str:
    return select_device(config.device, min(config.threads, allowed_threads()))


def wordnet_file() -> Path:
    checksums = read_manifest().wordnet.files
    return shared_table(Order("wordnet", "tables.wordnet", {"checksums": checksums}))


def model_folder(name: str) -> Path:
    return read_pins(_pinned(model_download({name: name})))[name].folder()


def _pinned_role(config: Config, role: str) -> Path:
    return _pinned(role_download(config, role, getattr(config.models, role)))


def _pinned(download: Download) -> Path:
    """The file that pins a model's revision."""
    cache = downloads() / "cache"
    retire_stand_in(cache, download)
    download = in_force(cache, download)
    order = Order("fetch", "fetch.fetch", {"download": download})
    return made_once(pin_file(cache, download), order, "pins")
