"""A row of a user's file, whatever its format, and the query that its cells make."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import Query
from lexsubcon.io.user_tables.cells import nested
from lexsubcon.io.user_tables.formats import UserFile

QUERY_COLUMNS = ("text", "target", "start", "end", "pos", "lemma", "candidates")
ANSWER_COLUMNS = ("substitutes", "confidences", "rewritten", "error")
MISSING = ("NA", "NaN", "#N/A")  # as R and spreadsheets write a blank
WHOLE_NUMBER = re.compile(r"\s*(-?\d{1,18})(?:[.,]0*)?\s*")  # 7.0, once a column has a gap
Categories = Mapping[str, list[Any]]  # of each categorical column, in their order


@dataclass(frozen=True)
class Row:
    place: str  # such as "line 3"
    cells: Mapping[str, Any]
    problem: str | None = None  # why the row could not be read

    def get(self, column: str) -> Any:
        """The cell in this column, in any letter case. None if it is blank or absent."""
        cell = next((c for name, c in self.cells.items() if canonical(name) == column), None)
        is_blank = cell != cell or cell == [] or (isinstance(cell, str) and not cell.strip())
        return None if is_blank or (column != "text" and cell in MISSING) else cell

    def query(self, defaults: Mapping[str, Any] | None = None) -> Query:
        """`defaults` stand in for blank cells."""
        cells = {name: cell for name in QUERY_COLUMNS if (cell := self.get(name)) is not None}
        fields: dict[str, Any] = {**dict.fromkeys(QUERY_COLUMNS), **(defaults or {}), **cells}
        for column in ("start", "end"):
            fields[column] = as_whole(fields[column])
        fields["candidates"] = nested(fields["candidates"])
        return Query(**fields)


@dataclass(frozen=True)
class RowFile:
    file: UserFile
    schema: pa.Schema
    count: int | None  # None for a stream, whose rows can be read only once
    rows: Callable[[], Iterator[Row]]  # reads the file again
    separator: str = " "  # between the columns of a CoNLL file
    categories: Categories = field(default_factory=dict)
    sha256: str | None = None  # of the bytes that the rows come from; a stream has none


def as_whole(cell: Any) -> Any:
    """The whole number that a cell spells, or else the cell."""
    number = None if isinstance(cell, list | dict) else WHOLE_NUMBER.fullmatch(str(cell))
    return int(number[1]) if number else cell


def canonical(name: str) -> str:
    return name.strip().lower()


def check_columns(path: object, names: Iterable[str], required: Sequence[str]) -> None:
    seen = set()
    for name in names:
        key = canonical(name) if canonical(name) in (*QUERY_COLUMNS, *required) else name
        if key in seen:
            raise LexSubConError(f"{path}: two columns are named {key!r}")
        seen.add(key)
    for name in required:
        if name not in seen:
            raise LexSubConError(f"{path} has no column named {name}, only {sorted(seen)[:20]}")
