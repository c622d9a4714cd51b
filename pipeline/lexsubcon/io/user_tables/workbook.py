"""Excel's .xlsx files, through openpyxl. It is slow to import, so import this module late."""

import logging
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from xml.etree.ElementTree import ParseError, iterparse

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.header import find_header
from lexsubcon.io.user_tables.row import Row

MAX_UNPACKED_MEGABYTES = 2000
MAX_CELL_CHARACTERS, MAX_ROWS = 32_767, 1_048_576  # Excel's own limits
# A workbook spells what XML can't hold as _x000B_, and so also an underscore that looks like that.
NEEDS_SPELLING = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
NEVER_COMPUTED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
Opener = Callable[[], IO[bytes]]

logger = logging.getLogger(__name__)


def read_workbook(
    name: object, content: Opener, required: Sequence[str]
) -> Callable[[], Iterator[Row]]:
    """The rows of the first sheet. A formula gives the value that was last computed for it."""
    with _opened(name, content) as book:
        first, *rest = book.sheets
        if others := [each.title for each in rest if any(map(any, each.values))]:
            logger.warning("%s: only the first sheet is read, not %s", name, ", ".join(others))
        lines = ((n, {"": list(map(_text, cells))}) for n, cells in _numbered_rows(first))
        header, _, names = find_header(name, lines, required)
        with _opened(name, content, formulas=True) as written:
            _check_formulas(name, written, book, header)

    def rows() -> Iterator[Row]:
        with _opened(name, content) as book:
            for number, cells in _numbered_rows(book.sheets[0]):
                if number > header and any(_text(cell).strip() for cell in cells):
                    beyond = any(_text(cell).strip() for cell in cells[len(names) :])
                    named = dict(zip_longest(names, cells[: len(names)]))
                    yield Row(f"row {number}", named, "a cell has no heading" if beyond else None)

    return rows


class _Book(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own drops each x005F_, after which a typed _x000D_ is a carriage return."""
        package: Any = self.package  # openpyxl's stubs lack these types
        rich_text: Any = Text
        if part := package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as file:
                for _, node in iterparse(file):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(rich_text.from_tree(node).content)
                        node.clear()

    @property
    def sheets(self) -> list[Any]:
        return self.wb.worksheets


@contextmanager
def _opened(name: object, content: Opener, formulas: bool = False) -> Iterator[_Book]:
    try:
        with content() as file:
            book = _Book(file, read_only=True, data_only=not formulas)
            with book.archive as archive:
                size = sum(each.file_size for each in archive.infolist())
                if size > MAX_UNPACKED_MEGABYTES * 10**6:
                    raise LexSubConError(f"{name}: unpacks past {MAX_UNPACKED_MEGABYTES:,} MB")
                book.read()
                for sheet in book.sheets:
                    sheet.reset_dimensions()  # some programs declare too few rows
                yield book
    except (zipfile.BadZipFile, LookupError, ValueError, ParseError) as error:
        raise LexSubConError(f"{name} is not an Excel workbook, or is damaged") from error


def _check_formulas(name: object, written: _Book, computed: _Book, header: int) -> None:
    """A program that can't compute a formula stores no value for it, or 0 as XlsxWriter does."""
    formulas, values = (book.sheets[0].iter_rows(min_row=header) for book in (written, computed))
    settings = computed.archive.read(computed.parser.workbook_part_name)
    stand_ins = (None, 0) if NEVER_COMPUTED.search(settings) else (None,)
    for formula, cell in zip(*map(chain.from_iterable, (formulas, values)), strict=True):
        if formula.data_type == "f" and cell.data_type == "n" and cell.value in stand_ins:
            raise LexSubConError(
                f"{name}, cell {formula.coordinate}: the formula has no stored value. "
                "Open the file in a spreadsheet and save it, or store the cell as text"
            )


def _numbered_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    for number, cells in enumerate(sheet.values, start=1):
        yield number, [_as_typed(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_typed(stored: str) -> str:
    """An emoji may be spelt as two halves."""
    return unescape(stored).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def write_workbook(rows: Iterable[Iterable[Any]], path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def inert(value: Any, number: int) -> Any:
        if not isinstance(value, str):
            return value
        value = NEEDS_SPELLING.sub(lambda sign: f"_x{ord(sign[0]):04X}_", value)
        if len(value) > MAX_CELL_CHARACTERS:
            raise LexSubConError(
                f"row {number} of the output has over {MAX_CELL_CHARACTERS:,} characters "
                "in a cell: for that, write .jsonl"
            )
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # or a text that starts with = would be a formula
        return cell

    with TemporaryFile() as saved:
        try:
            for number, row in enumerate(rows, start=1):
                if number > MAX_ROWS:
                    raise LexSubConError(
                        f"Excel holds {MAX_ROWS:,} rows at most: name the output .csv"
                    )
                sheet.append([inert(value, number) for value in row])
        finally:
            book.save(saved)  # which also ends openpyxl's own temporary file
        _copy_keeping_returns(saved, path)


def _copy_keeping_returns(saved: IO[bytes], path: Path) -> None:
    """XML reads a bare carriage return as a line feed. Unlike _x000D_, &#13; suits pandas too."""
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.infolist():
            is_sheet = part.filename.startswith("xl/worksheets/")
            with old.open(part) as source, new.open(copy(part), "w") as target:
                for block in iter(partial(source.read, 2**20), b""):
                    target.write(block.replace(b"\r", b"&#13;") if is_sheet else block)
