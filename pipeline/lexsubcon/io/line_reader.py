"""Line-by-line reading, with errors that name the file and the line."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from lexsubcon.core.errors import LexSubConError

T = TypeVar("T")
MAX_FILE_MEGABYTES = 500


def parse_lines(
    path: Path, parse: Callable[[str], T], encoding: str = "utf-8-sig"
) -> Iterator[tuple[int, T]]:
    """Yield each line's number and value, skipping empty rows. `parse` raises ValueError."""
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        if line.strip(" \t;,"):
            try:
                yield number, parse(line)
            except ValueError as error:
                raise line_error(path, number, str(error)) from error


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    try:
        if path.stat().st_size > MAX_FILE_MEGABYTES * 10**6:
            raise LexSubConError(f"{path}: larger than the limit of {MAX_FILE_MEGABYTES} MB")
        return path.read_text(encoding=encoding)
    except OSError as error:
        raise LexSubConError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise line_error(path, number, "not UTF-8 text; save the file as UTF-8") from error


def line_error(path: Path, number: int, problem: str) -> LexSubConError:
    return LexSubConError(f"{path}, line {number}: {problem}")
