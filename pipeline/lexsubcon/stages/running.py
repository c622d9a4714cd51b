"""Runs the job that a plan describes."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lexsubcon import provenance, tables
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.stages.job import Job
from lexsubcon.version import __version__

MODEL_LIBRARIES = ("torch", "transformers", "sentence-transformers")
GIVEN_FILES = ("ranker", "table")  # no stage of this run made them
OFFICIAL_FILES = "predictions.*"  # their formats have no room for a record


def run_job(description: dict[str, Any]) -> None:
    import_module(description["module"]).run(_prepare(description))


def _prepare(description: dict[str, Any]) -> Job:
    inputs = {name: list(map(Path, paths)) for name, paths in description["inputs"].items()}
    record: dict[str, Any] = {"key": description["key"], "versions": {"lexsubcon": [__version__]}}
    folders: dict[str, Path] = {}
    device, precision = "cpu", "fp32"
    if description["on_device"]:
        # Imported here so that a job without models never loads torch.
        from lexsubcon.models.device import select_device, select_precision
        from lexsubcon.models.pins import read_pins

        device = select_device(description["device"], description["threads"])
        precision = select_precision(description["settings"].get("precision", "full"), device)
        pins = {r: pin for n in description["models"] for r, pin in read_pins(inputs[n][0]).items()}
        # A compute node may have no network.
        folders = {role: pin.cached_folder() for role, pin in pins.items()}
        record["models"] = {role: pin.describe() for role, pin in pins.items()}
        record["versions"] |= {library: [version(library)] for library in MODEL_LIBRARIES}
        record["device"] = [device]
    made = (path for name, paths in inputs.items() if name not in GIVEN_FILES for path in paths)
    upstream = [provenance.read(path) for path in made if not path.match(OFFICIAL_FILES)]
    files = {name: paths[0] for name, paths in inputs.items()}
    return Job(
        name=description["name"],
        settings=description["settings"],
        inputs=inputs,
        outputs=list(map(Path, description["outputs"])),
        shard=description["shard"],
        shards=description["shards"],
        toolkit=Toolkit(
            folders, device, lambda: WordNet(tables.read(files["wordnet"])), precision, files
        ),
        provenance=provenance.merge([*upstream, {description["name"]: record}]),
    )
