"""The lines of a text file that may be too large to hold, and may have bad bytes in a few."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.line_reader import line_error
from lexsubcon.io.user_tables.row import Row

MAX_LINE_CHARACTERS = 10_000_000
NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """With their line ends. A byte that is not UTF-8 comes as a surrogate."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        lines = iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, start=1):
            if len(line) > MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS:,} characters"
                raise line_error(path, number, f"longer than the limit of {limit}")
            if number == 1 and "\0" in line:
                raise line_error(path, number, NOT_UTF8)
            yield number, line


def text_row(number: int, cells: dict[str, str], problem: str | None = None) -> Row:
    clean = {name: SURROGATE.sub("\ufffd", cell) for name, cell in cells.items()}
    return Row(f"line {number}", clean, problem if clean == cells else NOT_UTF8)


def plain_rows(path: Path) -> Iterator[Row]:
    for number, line in numbered_lines(path):
        if line.strip():
            yield text_row(number, {"text": line.rstrip("\r\n")})
