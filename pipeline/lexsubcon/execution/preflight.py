"""Checks the data and the models that a run will need, before any job starts."""

from collections.abc import Collection
from importlib import import_module
from itertools import islice
from pathlib import Path

from lexsubcon.config_sections import Layout
from lexsubcon.errors import LexSubConError
from lexsubcon.learning.ranker_file import RankerFile
from lexsubcon.models.hub import UnavailableModelsError, find_models
from lexsubcon.models.pins import read_pins
from lexsubcon.planning.step import Step
from lexsubcon.similarity import given_files


def check(steps: Collection[Step]) -> None:
    """Raise one error that names every file and model that is in the way."""
    problems: list[str] = []
    unavailable: dict[str, str] = {}
    for step in sorted(steps, key=lambda step: step.name):
        try:
            _check(step)
        except UnavailableModelsError as error:
            unavailable.update(error.reasons)
        except LexSubConError as error:
            problems.append(str(error))
    if unavailable:
        problems.append(str(UnavailableModelsError(dict(sorted(unavailable.items())))))
    if problems:
        raise LexSubConError("; ".join(dict.fromkeys(problems)))
    _restore_models(steps)


def _restore_models(steps: Collection[Step]) -> None:
    """Jobs download nothing, so the pinned models that the hub's cache has lost are got here."""
    pinned = {model.paths()[0] for step in steps for model in step.models.values()}
    for path in map(Path, pinned - {step.paths()[0] for step in steps}):
        for pin in read_pins(path).values():
            pin.folder()


def _check(step: Step) -> None:
    # The imports are slow, and most runs need none of them.
    if "ranker" in step.files:
        RankerFile.read(step.files["ranker"])
    if step.name == "augmented":
        _check_labels(step)
    elif step.name == "fetch_model":
        find_models(step.settings["names"], step.settings["stand_in"])
    elif step.name == "instances":
        from lexsubcon.stages.instances import read_splits

        read_splits(step.settings)
    elif step.name in ("outside_feature", "outside_candidates"):
        from lexsubcon.datasets.outside import read_outside

        read_outside(step.files["table"], scored=step.name == "outside_feature")
    elif step.name in ("word_pairs", "simlex"):
        import_module(step.module).read_source(step.settings)
    elif step.name in ("pair_lookup", "pair_encoding"):
        given_files.check(step.settings["options"])
    elif step.name == "wordnet":
        from lexsubcon.datasets.wordnet_download import fetch_wordnet

        fetch_wordnet()


def _check_labels(step: Step) -> None:
    from lexsubcon.augmenting.output import check_output
    from lexsubcon.augmenting.table import LabelledTable

    table = LabelledTable(step.files["table"], Layout(**step.settings["layout"]))
    check_output(table, Path(step.paths()[0]))
    if problems := list(islice(table.problems(), 5)):
        raise LexSubConError("; ".join(problems))
