"""JSON Lines and JSON arrays, in which a row is an object or just a text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

import pyarrow as pa
from pydantic_core import from_json

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.user_tables.json_array import NotJsonError, array_items
from lexsubcon.io.user_tables.lines import UNDECODED, Lines, text_row
from lexsubcon.io.user_tables.row import Row

COLUMN_TYPES = {
    frozenset({"bool"}): pa.bool_(),
    frozenset({"datetime"}): pa.timestamp("us"),
    frozenset({"int"}): pa.int64(),
    frozenset({"float"}): pa.float64(),
    frozenset({"int", "float"}): pa.float64(),
}
LARGEST_EXACT_INTEGER = 2**53


def json_rows(lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        if line.strip():
            try:
                yield Row(f"line {number}", _cells(_parse(line)))
            except ValueError as error:
                yield text_row(number, {"text": line.rstrip("\r\n")}, str(error))


def array_rows(name: object, file: IO[str]) -> Iterator[Row]:
    try:
        for number, item in enumerate(array_items(file), start=1):
            try:
                yield Row(f"item {number}", _cells(_parse(item)))
            except ValueError as error:
                yield replace(text_row(number, {"text": item}, str(error)), place=f"item {number}")
    except NotJsonError as error:
        raise LexSubConError(f"{name}: {error}") from error


def schema_of(rows: Iterable[Row]) -> pa.Schema:
    """Every key that occurs. A column of mixed or nested values is text."""
    kinds: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for name, cell in row.cells.items():
            is_huge = isinstance(cell, int) and abs(cell) > LARGEST_EXACT_INTEGER
            kinds[name].add("str" if is_huge else type(cell).__name__)
    return pa.schema(
        (name, COLUMN_TYPES.get(frozenset(found - {"NoneType"}), pa.string()))
        for name, found in kinds.items()
    )


def _parse(line: str) -> Any:
    if SURROGATE.search(line):
        raise ValueError(UNDECODED)
    try:
        return from_json(line.strip())
    except ValueError as error:
        raise ValueError(f"not JSON: {str(error).replace('line 1 ', '')}") from error


def _cells(value: Any) -> dict[str, object]:
    if not isinstance(value, dict | str):
        raise ValueError('expected one object for each row, such as {"text": "a *big* dog"}')
    return value if isinstance(value, dict) else {"text": value}
