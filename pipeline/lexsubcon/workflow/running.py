"""Runs one job: opens its inputs and models, and calls its stage."""

import logging
import shutil
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lexsubcon.core.version import __version__
from lexsubcon.io import provenance
from lexsubcon.io.files import (
    remove_drafts,
    reporting_write_failure,
    write_text,
    written_atomically,
)
from lexsubcon.io.prepared import checksum, prepared
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.pins import Pin, read_pins
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.workflow.code_hash import remembered_code_hash
from lexsubcon.workflow.job import Job, with_params

STAGES = "lexsubcon.workflow.stages"
MODEL_LIBRARIES = ("torch", "transformers", "sentence-transformers")
SHARED_FILE = "table.parquet"
OFFICIAL_FILES = "predictions.*"  # their formats have no room for a record

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """One job, as plain values that can be sent to another process."""

    rule: str
    stage: str  # a module of STAGES, and a function in it
    params: dict[str, Any]
    inputs: dict[str, list[str]] = field(default_factory=dict)  # those that other jobs made
    given: dict[str, list[str]] = field(default_factory=dict)  # those that no job made
    outputs: dict[str, str] = field(default_factory=dict)
    key: str = ""
    runs_models: bool = False
    shared: bool = False
    stamp: str | None = None  # the file that notes the key, if the outputs' paths don't
    shard: int = 1
    shards: int = 1
    device: str = "cpu"
    threads: int = 1


def run_job(order: Order) -> None:
    for output in map(Path, order.outputs.values()):
        remove_drafts(output)
        remove_drafts(output.parent)  # an encoder is written as a whole folder
    if order.stamp:
        Path(order.stamp).unlink(missing_ok=True)
    if order.shared:
        table = shared_table(order)
        with written_atomically(Path(order.outputs["table"])) as draft:
            shutil.copyfile(table, draft)
    else:
        _call_stage(order)
    if order.stamp:
        write_text(Path(order.stamp), order.key)


def shared_table(order: Order) -> Path:
    """The stage's table in the user's cache, which the library and every results folder share.

    It is known by what would really run: the models' revisions, and the device's precision.
    """
    files = {name: list(map(Path, paths)) for name, paths in order.inputs.items()}
    pins = [read_pins(paths[0]) for name, paths in files.items() if name.startswith("models")]
    data = {name: paths for name, paths in files.items() if paths[0].name != "pins.json"}
    identity = [
        remembered_code_hash(f"{STAGES}.{order.stage}"),
        order.params,
        {name: list(map(checksum, paths)) for name, paths in data.items()},
        {role: pin.describe() for each in pins for role, pin in each.items()},
        order.runs_models and choose_runtime(order)[1],
    ]

    def write(folder: Path) -> None:
        logger.warning("building %s, once; it takes about a minute", order.rule)
        _call_stage(replace(order, outputs={"table": str(folder / SHARED_FILE)}))

    return prepared(order.rule, identity, write) / SHARED_FILE


def made_once(path: Path, order: Order, output: str) -> Path:
    """Of several processes that need this output, one makes it and the others wait."""
    if not path.exists():
        from filelock import FileLock  # slow to import

        with reporting_write_failure(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    remove_drafts(path)
                    _call_stage(replace(order, outputs={output: str(path)}))
    return path


def _call_stage(order: Order) -> None:
    module, _, function = f"{STAGES}.{order.stage}".rpartition(".")
    params = dict(order.params)
    if order.runs_models:
        params.pop("precision", None)  # the toolkit has it
    with_params(getattr(import_module(module), function), params)(open_job(order))


def open_job(order: Order) -> Job:
    inputs = {name: list(map(Path, paths)) for name, paths in (order.inputs | order.given).items()}
    record: dict[str, Any] = {"key": order.key, "versions": {"lexsubcon": [__version__]}}
    pins: dict[str, Pin] = {}
    device, precision = "cpu", "fp32"
    if order.runs_models:
        device, precision = choose_runtime(order)
        for name, paths in inputs.items():
            pins |= read_pins(paths[0]) if name.partition("/")[0] == "models" else {}
        record["models"] = {role: pin.describe() for role, pin in pins.items()}
        record["versions"] |= {library: [version(library)] for library in MODEL_LIBRARIES}
        record["device"] = [device]
    records = {
        name: provenance.merge(
            provenance.read(path) for path in inputs[name] if not path.match(OFFICIAL_FILES)
        )
        for name in order.inputs
    }
    files = {name: paths[0] for name, paths in inputs.items()}
    folders = {role: pin.cached_folder() for role, pin in pins.items()}  # a node may be offline
    return Job(
        order.rule,
        inputs,
        {name: Path(path) for name, path in order.outputs.items()},
        Toolkit(folders, device, lambda: WordNet(files["wordnet"]), precision, files),
        records | {"": {order.rule: record}},
        order.shard,
        order.shards,
    )


def choose_runtime(order: Order) -> tuple[str, str]:
    """The device and the precision. This is in the code hash of every stage that runs models."""
    device = select_device(order.device, order.threads)
    return device, select_precision(order.params.get("precision", "full"), device)
