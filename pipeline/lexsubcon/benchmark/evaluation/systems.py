"""Finds the prediction files behind `compare`'s arguments, and groups them into systems."""

import logging
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from lexsubcon.benchmark.datasets.predictions import FILE_NAMES, kind_of
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import files

ENDING = re.compile(r"(?:\.lsr)?\.json(?:\.gz)?\Z|\.(?:best|oot|ranked|tsv|txt)\Z", re.IGNORECASE)

logger = logging.getLogger(__name__)


def find_systems(
    arguments: Iterable[str], kinds: Collection[str], scope: dict[str, Any] | None
) -> dict[str, dict[str, Path]]:
    """Each system's files by kind. Of a run's folder, only `kinds` are taken.

    `scope` has the `dataset`, `split` and `limit` that are scored, if they are known.
    """
    systems: dict[str, dict[str, Path]] = {}
    for argument in arguments:
        name, path = _named(argument)
        found = _run_files(path, kinds, scope) if path.is_dir() else {kind_of(path): path}
        system = systems.setdefault(name, {})
        if twice := sorted(system.keys() & found.keys()):
            raise LexSubConError(
                f"{name} has two {twice[0]} files: tell the systems apart with NAME={path}"
            )
        system |= found
    return systems


def _named(argument: str) -> tuple[str, Path]:
    name, _, rest = argument.rpartition("=")
    if name and rest and not Path(argument).exists():
        # A name may hold = too, as in "gloss=0.2=runs/a", and so may a folder.
        cuts = (sign.start() for sign in re.finditer("=", argument))
        cut = next((at for at in cuts if _path(argument[at + 1 :]).exists()), len(name))
        return argument[:cut], _path(argument[cut + 1 :])
    path = Path(argument)
    if path.name in ("metrics.json", "gap.json"):
        path = path.parent
    return (str(path) if path.is_dir() else ENDING.sub("", str(path))), path


def _path(text: str) -> Path:
    return Path(text).expanduser()  # a shell doesn't always expand ~ after =


def _run_files(
    folder: Path, kinds: Collection[str], scope: dict[str, Any] | None
) -> dict[str, Path]:
    found = {kind: path for kind in kinds if (path := folder / FILE_NAMES[kind]).is_file()}
    if not found:
        wanted = " or ".join(FILE_NAMES[kind] for kind in kinds)
        raise LexSubConError(f"{folder} has no {wanted}: name a run's folder, such as results/ls07")
    for name in sorted({"gap.json" if kind == "ranked" else "metrics.json" for kind in found}):
        if scope and (folder / name).is_file():
            _check_run(folder / name, scope)
    return found


def _check_run(path: Path, scope: dict[str, Any]) -> None:
    try:
        result = files.read_json(path)
        dataset, limit = result["dataset"], result["signature"]["limit"]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LexSubConError(f"{path} is damaged: make it again") from error
    if dataset != scope["dataset"]:
        raise LexSubConError(f"{path} is a run on {dataset}, not on {scope['dataset']}")
    if limit and limit < (scope["limit"] or limit + 1) and limit == result["instances"]:
        raise LexSubConError(f"{path} is a run on a subset: give --limit {limit} to compare on it")
    for part, data in result.get("trained_on", {}).items():
        if data["dataset"] == dataset and scope["split"] in (data["split"], "all"):
            message = "%s: its %s was trained on %s %s, which is scored here"
            logger.warning(message, path.parent, part, dataset, data["split"])
