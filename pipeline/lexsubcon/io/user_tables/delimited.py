"""CSV and TSV, as spreadsheets save them and as people type them. Every cell is text."""

import csv
import logging
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.user_tables.header import Readings, find_header, without_blank_end
from lexsubcon.io.user_tables.lines import MAX_LINE_CHARACTERS, UNDECODED, Lines, text_row
from lexsubcon.io.user_tables.row import Row

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\x1f"  # for a lone column, whose commas belong to the text

csv.field_size_limit(MAX_LINE_CHARACTERS)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dialect:
    header_line: int
    separator: str
    names: list[str]
    spaced: bool  # typed with a space after each separator
    quoted_header: bool
    quoting: bool = True  # whether a double quote wraps a cell, or is part of its text

    @property
    def may_be_unquoted(self) -> bool:
        """Without commas to protect, many programs write cells just as they are."""
        return self.separator in ("\t", NO_SEPARATOR) and not self.quoted_header


@dataclass(frozen=True)
class Record:
    number: int
    lines: list[str]
    cells: list[str] | None  # None if its quotes are not well formed


def find_dialect(name: object, lines: Lines, required: Sequence[str]) -> Dialect:
    """Reads no further than the header."""
    seen: dict[int, str] = {}

    def readings() -> Iterator[Readings]:
        for number, line in lines:
            seen[number], split = line, dict[str, list[str]]()
            for separator in (*SEPARATORS, NO_SEPARATOR):
                spaced = line.replace(f'{separator} "', f'{separator}"')
                with suppress(csv.Error):
                    (cells,) = csv.reader([spaced], delimiter=separator)
                    split |= (
                        {separator: cells} if len(cells) > 1 or separator == NO_SEPARATOR else {}
                    )
            yield number, split

    number, separator, names = find_header(name, readings(), required)
    line = seen[number]
    if SURROGATE.search(line):
        raise LexSubConError(f"{name}, line {number}: {UNDECODED}")
    spaced = line.count(f"{separator} ") >= max(1, line.count(separator))
    return Dialect(number, separator, names, spaced, '"' in line)


def settle_quoting(name: object, lines: Lines, dialect: Dialect) -> Dialect:
    """Tells a TSV file that a CSV writer made, as in pandas or Excel, from one with bare cells.

    A writer quotes just the cells that need it, and doubles the quotes within them.
    """
    if not dialect.may_be_unquoted:
        return dialect
    width, separator = len(dialect.names), dialect.separator
    writers = {"pandas": '"\t\r\n', "Excel": '"\t\r\n,'}  # what makes each quote a cell
    first, merging, proven, breaks_rows = None, None, False, False
    for record in _records(lines, dialect):
        if record.cells is None:
            return replace(dialect, quoting=False)
        text = "".join(record.lines).rstrip("\r\n")
        for writer, special in list(writers.items()):
            if any(record.cells) and text != _written(record.cells, separator, special):
                del writers[writer]
        if record.cells != text.split(separator) and any(record.cells):
            first = first or record.number
            merging = merging or (record.number if len(record.lines) > 1 else None)
            proven |= any('"' in cell for cell in record.cells)
            breaks_rows |= any(line.count(separator) + 1 != width for line in record.lines)
    if first is None or (writers and proven) or (breaks_rows and (writers or not merging)):
        return dialect
    if breaks_rows:
        raise LexSubConError(
            f"{name}, line {merging}: can't tell whether the double quote starts a cell of several "
            "lines or is part of the text. Save the file as CSV or JSON Lines"
        )
    quoting = bool(writers) and (width == 1 or not merging)
    if writers and (merging or width > 1):
        read = "as wrapping a cell" if quoting else "as part of the text"
        message = "%s, line %d: the double quotes can be read in two ways, and are read %s"
        logger.warning(message, name, merging or first, read)
    return replace(dialect, quoting=quoting)


def _written(cells: list[str], separator: str, special: str) -> str:
    def quoted(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"'

    return separator.join(quoted(c) if any(sign in c for sign in special) else c for c in cells)


def delimited_rows(lines: Lines, dialect: Dialect) -> Iterator[Row]:
    width, separator = len(dialect.names), dialect.separator
    for record in _records(lines, dialect):
        cells, problem = record.cells, None
        if cells is None:
            cells = record.lines[0].rstrip("\r\n").split(separator)
            if separator not in ("\t", NO_SEPARATOR):
                problem = "a double quote is not closed, or not doubled"
        if not "".join(cells).strip():
            continue
        if len(cells := without_blank_end(cells, width)) > width:
            problem = problem or (
                f"{len(cells)} cells under {width} headings: "
                f"put a cell that holds {separator!r} in double quotes"
            )
            cells[width - 1 :] = [separator.join(cells[width - 1 :])]
        named = dict(zip_longest(dialect.names, cells, fillvalue=""))
        yield text_row(record.number, named, problem)


def _records(lines: Lines, dialect: Dialect) -> Iterator[Record]:
    body = (line for line in lines if line[0] > dialect.header_line)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    failed_at = 0  # the last line that an open quote has swallowed

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(body, None):
            taken.append(line)
            yield line[1]
            # A quote that is still open here would fail at the same line, in quadratic time.
            if line[0] < failed_at:
                return

    while True:
        taken.clear()
        reader = csv.reader(
            feed(),
            delimiter=dialect.separator,
            strict=True,
            skipinitialspace=dialect.spaced,
            quoting=csv.QUOTE_MINIMAL if dialect.quoting else csv.QUOTE_NONE,
        )
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # An open quote has swallowed the lines after it, so they are read again.
            again.extendleft(reversed(taken[1:]))
            failed_at = max(failed_at, taken[-1][0])
            yield Record(taken[0][0], [taken[0][1]], None)
        else:
            yield Record(taken[0][0], [line for _, line in taken], cells)
