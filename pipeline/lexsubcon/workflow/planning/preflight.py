"""Checks the data and the models that a run will need, before any job starts."""

import logging
import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from pathlib import Path

from lexsubcon.config.adapters import RECORD, AdapterRecord
from lexsubcon.config.ranker import RankerFile
from lexsubcon.config.sections import Layout
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import DataFile, Split
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.models.hub import UnavailableModelsError, find_models
from lexsubcon.models.pins import read_pins
from lexsubcon.similarity import data_files
from lexsubcon.workflow.planning.staleness import is_damaged, staleness
from lexsubcon.workflow.planning.steps import Step

Jobs = Sequence[tuple[Step, int]]

logger = logging.getLogger(__name__)


def check(jobs: Jobs, until: Sequence[str]) -> None:
    """Raise one error that names every file and model that is in the way."""
    pending = _pending(_up_to(jobs, until) if until else jobs)
    _protect_finished_work(pending)
    steps = list(dict.fromkeys(step for step, _ in pending))
    _check_each(steps, _check_own_files, _check_downloads)
    _restore_models(steps)
    for output in filter(is_damaged, _outputs(pending)):
        logger.warning("lexsubcon: warning: %s is damaged, and is made again", output)


def check_own_files(steps: Iterable[Step]) -> None:
    """The part of `check` that needs no network, and writes nothing."""
    _check_each(steps, _check_own_files)


def is_named(job: tuple[Step, int], until: Sequence[str]) -> bool:
    return not {job[0].rule, *_outputs([job])}.isdisjoint(until)


def _check_each(steps: Iterable[Step], *checks: Callable[[Step], None]) -> None:
    problems: list[str] = []
    unavailable: dict[str, str] = {}
    for step, one_check in product(sorted(steps, key=lambda step: (step.rule, step.key)), checks):
        try:
            one_check(step)
        except UnavailableModelsError as error:
            unavailable.update(error.reasons)
        except LexSubConError as error:
            problems.append(str(error))
    if unavailable:
        problems.append(str(UnavailableModelsError(dict(sorted(unavailable.items())))))
    if problems:
        raise LexSubConError("; ".join(dict.fromkeys(problems)))


def _outputs(jobs: Jobs) -> list[str]:
    return sorted({path for step, shard in jobs for path in step.outputs(shard).values()})


def _inputs(jobs: Jobs) -> set[str]:
    return {path for step, shard in jobs for each in step.inputs(shard).values() for path in each}


def _up_to(jobs: Jobs, until: Sequence[str]) -> Jobs:
    last = [job for job in jobs if is_named(job, until)]
    keys = {each.key for step, _ in last for each in step.behind}
    return [job for job in jobs if job in last or job[0].key in keys]


def _pending(jobs: Jobs) -> Jobs:
    """Those that Snakemake is about to run, as far as their files show."""
    read = _inputs(jobs)
    files = {job: (_inputs([job]), set(_outputs([job]))) for job in jobs}
    missing = {job: {path for path in files[job][1] if not Path(path).exists()} for job in jobs}
    targets = [job for job in jobs if missing[job] and not files[job][1] & read]
    pending = [job for job in jobs if job in targets or staleness(*job)]
    while True:
        needed, renewed = _inputs(pending), set(_outputs(pending))
        more = [job for job in jobs if missing[job] & needed or files[job][0] & renewed]
        if not set(more) - set(pending):
            return pending
        pending = list(dict.fromkeys(pending + more))


def _protect_finished_work(pending: Jobs) -> None:
    """Stop if sound outputs of a model rest on a damaged file, and would be made again.

    If that file is rebuilt in a run of its own, Snakemake sees that its content is as before.
    """
    made = {path: job[0] for job in pending for path in _outputs([job]) if Path(path).exists()}
    damaged = {path: made.pop(path) for path in sorted(made) if is_damaged(path)}
    keys = {step.key for step in damaged.values()}

    def rests_on_damage(step: Step) -> bool:
        return any(each.key in keys for each in step.behind)

    if any(step.runs_models and rests_on_damage(step) for step in made.values()):
        first = [path for path, step in damaged.items() if not rests_on_damage(step)]
        raise LexSubConError(
            f"{first[0]} is damaged. To rebuild it and keep the work that rests on it, "
            f"run this command once with --until {shlex.join(first)}"
        )


def _restore_models(steps: Collection[Step]) -> None:
    """Jobs download nothing, so the pinned models that the hub's cache has lost are got here."""
    read = (each for step in steps if step.runs_models for each, _ in step.made.values())
    pinned = {each.paths()[0] for each in read if each.rule == "finetune" or _fetches_model(each)}
    for path in map(Path, pinned - {step.paths()[0] for step in steps}):
        for pin in read_pins(path).values():
            pin.folder()


def _fetches_model(step: Step) -> bool:
    return step.rule == "fetch" and "names" in step.params["download"]


def _check_own_files(step: Step) -> None:
    # The imports are slow, and most runs need none of them.
    for name, path in step.given.items():
        if name.rpartition("/")[2] == "ranker":
            RankerFile.read(path)
        elif "adapters" in name.split("/"):
            AdapterRecord.read(path.with_name(RECORD))
    match step.rule:
        case "outside_feature" | "outside_candidates":
            from lexsubcon.benchmark.datasets.outside import read_outside

            read_outside(step.given["outside"], scored=step.rule == "outside_feature")
        case "augmented":
            _check_labels(step)
        case "pair_lookup" | "pair_encoding":
            data_files.check(step.params["options"])


def _check_downloads(step: Step) -> None:
    params = step.params
    match step.rule:
        case "fetch" if _fetches_model(step):
            find_models(params["download"]["names"], params["download"]["stand_in"])
        case "wordnet":
            from lexsubcon.lexicon.wordnet_download import fetch_wordnet

            fetch_wordnet()
        case "instances":
            from lexsubcon.benchmark.datasets.splits import read_split

            for split in params["splits"]:
                read_split(Split(**split), params["encoding"])
        case "word_pairs":
            from lexsubcon.benchmark.datasets.cosimlex import fetch_cosimlex

            for _, file in params["files"]:
                fetch_cosimlex(DataFile(**file))
        case "simlex":
            from lexsubcon.benchmark.datasets.simlex import read_simlex
            from lexsubcon.io.downloads import fetch

            read_simlex(fetch(DataFile(**params["file"])), params["layout"])


def _check_labels(step: Step) -> None:
    from lexsubcon.augmentation.labelled_table import LabelledTable
    from lexsubcon.augmentation.variant_files import check_output

    table = LabelledTable(step.given["labelled"], Layout(**step.params["layout"]))
    check_output(table, UserFile.at(Path(step.paths()[0])))
    if problems := table.problems().described():
        raise LexSubConError(f"{table.source.file}, {'; '.join(problems)}")
