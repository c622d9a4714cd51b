"""The library's models and tables, in the user's cache: the workflow's steps, run in process."""

import logging
from pathlib import Path

import torch
from filelock import FileLock

from lexsubcon import tables
from lexsubcon.config import Config
from lexsubcon.files import remove_drafts, reporting_write_failure
from lexsubcon.learning.ranker_file import RankerFile, mismatch_warning
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.locations import downloads
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.pins import read_pins
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.step import Step
from lexsubcon.stages.running import run_job

logger = logging.getLogger(__name__)


def open_toolkit(config: Config, encoder: Path | None = None) -> Toolkit:
    """Downloads and builds what is missing. With nothing missing it needs no network."""
    device, threads = library_device(config), torch.get_num_threads()
    plan = plan_in_store(config)
    models = plan.steps.models(*config.hub_roles())
    pins = {role: read_pins(make(step, plan, threads))[role] for role, step in models.items()}
    folders = {role: pin.folder() for role, pin in pins.items()}
    files = {"wordnet": make(plan.flow.wordnet, plan, threads)}
    if config.pool.mode == "wide":
        described = {role: pin.describe() for role, pin in pins.items()}
        ranker = RankerFile.read(config.ranker_file)
        if mismatches := ranker.mismatches(described, config.ranker_settings()):
            logger.warning(mismatch_warning(mismatches))
        files |= {
            "word_table": make(plan.flow.word_table, plan, threads),
            "ranker": config.ranker_file,
        }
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


def model_folder(name: str, config: Config) -> Path:
    plan = plan_in_store(config)
    return read_pins(make(plan.steps.named_model(name)[name], plan, threads=1))[name].folder()


def plan_in_store(config: Config) -> Plan:
    return Plan(config.model_copy(update={"results_dir": str(downloads()), "datasets": {}}))


def make(step: Step, plan: Plan, threads: int) -> Path:
    """The step's one output. Of several processes, one makes it and the others wait."""
    (output,) = step.paths()
    path = Path(output)
    if not path.exists():
        for upstream in step.upstream.values():
            make(upstream, plan, threads)
        with reporting_write_failure(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    if step.name != "fetch_model":
                        logger.warning("building %s, once; it takes about a minute", step.name)
                    remove_drafts(path)
                    run_job(plan.describe(output, threads))
    return path
