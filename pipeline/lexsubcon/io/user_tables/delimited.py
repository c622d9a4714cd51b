"""CSV and TSV, as spreadsheets save them and as people type them. Every cell is text."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.line_reader import line_error
from lexsubcon.io.user_tables.lines import MAX_LINE_CHARACTERS, NOT_UTF8, numbered_lines, text_row
from lexsubcon.io.user_tables.row import Row, canonical, check_columns

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\x1f"  # for a lone column, whose commas belong to the text
HEADER_LINES = 50

csv.field_size_limit(MAX_LINE_CHARACTERS)


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]
    spaced: bool  # typed with a space after each separator


def find_header(path: Path, required: Sequence[str]) -> Header:
    """The first line that names the first `required` column. Any above it are taken for a title."""
    key = required[0]
    for number, line in islice(numbered_lines(path), HEADER_LINES):
        for separator in SEPARATORS:
            try:
                (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
            except csv.Error:
                continue
            if key in map(canonical, cells) and (len(cells) > 1 or separator == SEPARATORS[-1]):
                if SURROGATE.search(line):
                    raise line_error(path, number, NOT_UTF8)
                names = _without_blank_end([cell.strip() for cell in cells])
                check_columns(path, names, required)
                used = separator if len(cells) > 1 else NO_SEPARATOR
                return Header(number, used, names, line.count(f"{used} ") >= max(1, len(cells) - 1))
    advice = ", or for one sentence a line name the file .txt" if key == "text" else ""
    raise LexSubConError(
        f"{path}: no column is named {key} in its first {HEADER_LINES} lines; add a header{advice}"
    )


def delimited_rows(path: Path, header: Header) -> Iterator[Row]:
    width = len(header.names)
    for number, cells, problem in _records(path, header):
        if not "".join(cells).strip():
            continue
        if len(cells := _without_blank_end(cells, width)) > width:
            problem = problem or (
                f"{len(cells)} cells under {width} headings: "
                f"put a cell that holds {header.separator!r} in double quotes"
            )
            cells[width - 1 :] = [header.separator.join(cells[width - 1 :])]
        yield text_row(number, dict(zip_longest(header.names, cells, fillvalue="")), problem)


def _records(path: Path, header: Header) -> Iterator[tuple[int, list[str], str | None]]:
    lines = islice(numbered_lines(path), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        reader = csv.reader(
            feed(), delimiter=header.separator, strict=True, skipinitialspace=header.spaced
        )
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error:
            # An open quote has swallowed the lines after it, so they are read again.
            again.extendleft(reversed(taken[1:]))
            cells = taken[0][1].rstrip("\r\n").split(header.separator)
            # Without commas to protect, quotes are often just part of the text.
            plain = header.separator in ("\t", NO_SEPARATOR)
            problem = None if plain else "a double quote is not closed, or not doubled"
        yield taken[0][0], cells, problem


def _without_blank_end(cells: list[str], keep: int = 0) -> list[str]:
    while len(cells) > keep and not cells[-1].strip():
        cells.pop()
    return cells
