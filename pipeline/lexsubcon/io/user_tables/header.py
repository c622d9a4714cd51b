"""Finds a table's header, which may have a title above it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.row import canonical, check_columns

HEADER_LINES = 50
# A line's number, and its cells under each separator that it may have.
Readings = tuple[int, Mapping[str, list[str]]]


def find_header(
    name: object, lines: Iterable[Readings], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The number, the separator and the names of the first line that has `required[0]`.

    A line that lies right below others of its own width is a row of their table, and no header.
    """
    key = required[0]
    block: list[Readings] = []  # since the last empty line
    widest: list[str] = []
    for number, readings in islice(lines, HEADER_LINES):
        for separator, cells in readings.items():
            names = without_blank_end([cell.strip() for cell in cells])
            widest = names if _filled(names) > _filled(widest) else widest
            if key not in map(canonical, names):
                continue
            above = (each[separator] for _, each in block if separator in each)
            if header := next((each for each in above if _is_header_of(each, cells)), None):
                raise _no_column(name, key, header)
            check_columns(name, names, required)
            return number, separator, names
        is_empty = any(not _filled(cells) for cells in readings.values())
        block = [] if is_empty else [*block, (number, readings)]
    raise _no_column(name, key, widest)


def _is_header_of(line: list[str], row: list[str]) -> bool:
    def is_spaced(cells: list[str]) -> bool:
        return any(cell.startswith(" ") for cell in cells[1:])

    is_prose = is_spaced(line) and not is_spaced(row)  # a title with a comma in it
    return _filled(line) >= max(2, _filled(row)) and len(line) == len(row) and not is_prose


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _no_column(name: object, key: str, found: Sequence[str]) -> LexSubConError:
    listed = ", ".join(cell.strip()[:30] for cell in found[:20])
    advice = ", or for one sentence a line name the file .txt" if key == "text" else ""
    return LexSubConError(
        f"{name}: no column is named {key}, only {listed or 'none'}. "
        f"Rename one or add a header{advice}"
    )


def without_blank_end(cells: list[str], keep: int = 0) -> list[str]:
    while len(cells) > keep and not cells[-1].strip():
        cells.pop()
    return cells
