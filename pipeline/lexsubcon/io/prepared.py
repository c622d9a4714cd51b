"""Folders in the user's cache that are made once, and then mapped by any number of processes."""

import json
import logging
import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.locations import downloads
from lexsubcon.io import files

CONTENTS = "contents.json"

logger = logging.getLogger(__name__)


def prepared(
    name: str, identity: object, write: Callable[[Path], object], source: Path | None = None
) -> Path:
    """The folder that `write` fills. `identity` is all that its content depends on.

    Once its `source` is gone, it is deleted when another is made.
    """
    folder = downloads() / "prepared" / f"{name}-{files.digest(identity)}"
    if _is_whole(folder):
        return folder
    if not os.access(next(filter(Path.exists, folder.parents)), os.W_OK):
        folder = Path(_private_cache().name, folder.name)
    with _locked(folder):
        if not _is_whole(folder):
            if folder.exists():
                logger.warning("%s is damaged, so it is made again", folder)
            _remove_orphans(folder.parent)
            files.remove_drafts(folder)
            with files.written_atomically(folder) as draft, _failures_as_os_errors():
                draft.mkdir()
                write(draft)
                _list_contents(draft, source)
    return folder


def remove_damaged() -> None:
    """Reads every byte, and so finds the damage that left a file's size and time as they were."""
    for folder in sorted(path.parent for path in downloads().glob(f"prepared/*/{CONTENTS}")):
        if _is_whole(folder, reads_all=True):
            continue
        with _locked(folder):  # another process may have mended it meanwhile
            if folder.exists() and not _is_whole(folder, reads_all=True):
                logger.warning("%s is damaged, so it is made again when it is needed", folder)
                shutil.rmtree(folder)


@cache
def code_version(*paths: str | Path) -> list[str]:
    """For an identity: the files of the code that writes a folder."""
    return [files.sha256(Path(path)) for path in paths]


def checksum(path: Path) -> str:
    """A prepared file's is known."""
    if _is_whole(path.parent):
        return str(_listed(path.parent)[path.name][2])
    return files.sha256(path)


def file_states(paths: Iterable[Path]) -> list[list[Any]]:
    """Stands for the content of files that are too large to hash at every start."""
    return [[str(p), p.stat().st_size, p.stat().st_mtime_ns] for p in paths if p.is_file()]


def write_arrays(folder: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    folder.mkdir(exist_ok=True)
    for name, array in arrays.items():
        with (folder / f"{name}.npy").open("wb") as file:
            # Given the file itself, NumPy writes through C, and doesn't say why that failed.
            np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


def map_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    """Those that were prepared there. A copy may have gained others, such as macOS's `._x.npy`."""
    root = next(each for each in (folder, *folder.parents) if (each / CONTENTS).exists())
    paths = (root / name for name in _listed(root) if name.endswith(".npy"))
    return {p.stem: np.asarray(np.load(p, mmap_mode="r")) for p in paths if p.parent == folder}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock  # slow to import

    with files.reporting_write_failure(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            yield


@contextmanager
def _failures_as_os_errors() -> Iterator[None]:
    """SQLite and the libraries that are written in Rust have their own errors for a full disk."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error
    except Exception as error:
        if number := re.search(r"\(os error (\d+)\)", str(error)):
            raise OSError(int(number[1]), str(error)) from error
        raise


def _listed(folder: Path) -> dict[str, Any]:
    """Each file's size, time and checksum."""
    return dict(json.loads((folder / CONTENTS).read_bytes())["files"])


def _list_contents(folder: Path, source: Path | None) -> None:
    listed = {}
    for path in filter(Path.is_file, sorted(folder.rglob("*"))):
        # In the past, so that any later change shows, and in whole seconds, which copies keep.
        written = int(path.stat().st_mtime) - 2
        os.utime(path, (written, written))
        name = path.relative_to(folder).as_posix()
        listed[name] = [path.stat().st_size, written, files.sha256(path)]
    content = {"format_version": files.FORMAT_VERSION, "source": source and str(source)}
    (folder / CONTENTS).write_text(json.dumps({**content, "files": listed}), encoding="utf-8")


def _is_whole(folder: Path, reads_all: bool = False) -> bool:
    """Reading every byte would take longer than an answer, so only a touched file is read."""
    try:
        for name, (size, written, checksum) in _listed(folder).items():
            state = (folder / name).stat()
            if reads_all or (state.st_size, state.st_mtime) != (size, written):
                if files.sha256(folder / name) != checksum:
                    return False
                with suppress(OSError):
                    os.utime(folder / name, (written, written))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False
    return True


def _remove_orphans(root: Path) -> None:
    for contents in root.glob(f"*/{CONTENTS}"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            if not Path(json.loads(contents.read_bytes())["source"]).exists():
                shutil.rmtree(contents.parent)


@cache
def _private_cache() -> TemporaryDirectory[str]:
    """For a process that may not write to the user's. It is deleted at exit."""
    return TemporaryDirectory(prefix="lexsubcon-")
