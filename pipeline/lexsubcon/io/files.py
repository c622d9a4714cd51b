"""Outputs appear whole or not at all, and say which format they are in."""

import glob
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lexsubcon.core.errors import DamagedFileError, LexSubConError

FORMAT_VERSION = 1


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to. On success it takes the place of `path`.

    A file keeps the permissions of the one that it replaces.
    """
    with reporting_write_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=_draft_prefix(path)) as scratch:
            draft = Path(scratch, path.name)
            usual = _mode_of_new_file(draft)
            yield draft
            for written in filter(Path.is_file, Path(scratch).rglob("*")):
                # onnx and safetensors ignore the umask, so colleagues could not read a model.
                if written.stat().st_mode != usual:
                    written.chmod(usual)
                # A network disk may report that it is full only now.
                with written.open("r+b") as file:
                    os.fsync(file)
            if draft.is_dir() and path.is_dir():
                shutil.rmtree(path)
            elif draft.is_file() and path.is_file():
                _copy_permissions(path, draft)
            draft.replace(path)


def _copy_permissions(old: Path, new: Path) -> None:
    was, now = old.stat(), new.stat()
    if (was.st_uid, was.st_gid) != (now.st_uid, now.st_gid):
        with suppress(OSError):  # only root may give a file away, or to a group that it is not in
            os.chown(new, -1, was.st_gid)
            os.chown(new, was.st_uid, -1)
    shutil.copystat(old, new)  # with any access control list
    os.utime(new, ns=(now.st_atime_ns, now.st_mtime_ns))
    if new.stat().st_gid != was.st_gid:  # another group gets no more than everyone had
        new.chmod(was.st_mode & (0o707 | (was.st_mode & 0o7) << 3))


def remove_drafts(path: Path) -> None:
    """What a killed writer of `path` left behind."""
    for scratch in path.parent.glob(f"{glob.escape(_draft_prefix(path))}*"):
        shutil.rmtree(scratch, ignore_errors=True)


def _mode_of_new_file(path: Path) -> int:
    """The umask itself can't be read without changing it for every thread."""
    path.touch()
    mode = path.stat().st_mode
    path.unlink()
    return mode


def _draft_prefix(path: Path) -> str:
    return f".partial-{path.name[:40]}-"


@contextmanager
def reporting_write_failure(path: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has had enough, which is no failure
        raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise LexSubConError(f"cannot write {path}: {reason}") from error


def write_text(path: Path, text: str) -> None:
    with written_atomically(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    versioned = {"format_version": FORMAT_VERSION, **content}
    write_text(path, json.dumps(versioned, indent=2, allow_nan=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise DamagedFileError(path) from error
    return without_version(content, path)


def without_version(content: dict[str, Any], path: Path) -> dict[str, Any]:
    """Check the format version of what was read from `path`, and return the rest."""
    version = content.pop("format_version", None)
    if version is None:
        raise LexSubConError(f"{path} has no format version, so lexsubcon did not write it")
    if version > FORMAT_VERSION:
        raise LexSubConError(f"{path} has format version {version}: upgrade lexsubcon to read it")
    return content


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: object) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
