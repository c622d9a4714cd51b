"""Excel's .xlsx files, through openpyxl. It is slow to import, so import this module late."""

import logging
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.header import find_header
from lexsubcon.io.user_tables.row import Row

MAX_UNPACKED_MEGABYTES = 2000
MAX_CELL_CHARACTERS, MAX_ROWS = 32_767, 1_048_576  # Excel's own limits
Opener = Callable[[], IO[bytes]]

logger = logging.getLogger(__name__)


def read_workbook(
    name: object, content: Opener, required: Sequence[str]
) -> Callable[[], Iterator[Row]]:
    """The rows of the first sheet. A formula gives the value that was last computed for it."""
    with _sheets(name, content) as sheets:
        if others := [each.title for each in sheets[1:] if any(map(any, each.values))]:
            logger.warning("%s: only the first sheet is read, not %s", name, ", ".join(others))
        lines = ((n, {"": list(map(_text, cells))}) for n, cells in enumerate(sheets[0].values, 1))
        header, _, names = find_header(name, lines, required)

    def rows() -> Iterator[Row]:
        with _sheets(name, content) as sheets:
            for number, cells in enumerate(sheets[0].values, start=1):
                if number > header and any(_text(cell).strip() for cell in cells):
                    beyond = any(_text(cell).strip() for cell in cells[len(names) :])
                    named = dict(zip_longest(names, cells[: len(names)]))
                    yield Row(f"row {number}", named, "a cell has no heading" if beyond else None)

    return rows


@contextmanager
def _sheets(name: object, content: Opener) -> Iterator[list[Any]]:
    try:
        with content() as file:
            size = sum(each.file_size for each in zipfile.ZipFile(file).infolist())
            if size > MAX_UNPACKED_MEGABYTES * 10**6:
                raise LexSubConError(f"{name}: unpacks past {MAX_UNPACKED_MEGABYTES:,} MB")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                sheets: list[Any] = book.worksheets
                for sheet in sheets:
                    sheet.reset_dimensions()  # some programs declare too few rows
                yield sheets
    except (zipfile.BadZipFile, KeyError, ValueError, ParseError) as error:
        raise LexSubConError(f"{name} is not an Excel workbook, or is damaged") from error


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def write_workbook(rows: Iterable[Iterable[Any]], path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def inert(value: Any, number: int) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(value):
            raise LexSubConError(
                f"row {number} of the output has a control character, or over "
                f"{MAX_CELL_CHARACTERS:,} characters in a cell: for that, write .jsonl"
            )
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # or a text that starts with = would be a formula
        return cell

    try:
        for number, row in enumerate(rows, start=1):
            if number > MAX_ROWS:
                raise LexSubConError(f"Excel holds {MAX_ROWS:,} rows at most: name the output .csv")
            sheet.append([inert(value, number) for value in row])
    finally:
        book.save(path)  # which also ends openpyxl's own temporary file
