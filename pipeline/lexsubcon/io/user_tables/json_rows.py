"""JSON Lines and JSON arrays, in which a row is an object or just a text."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any

import pyarrow as pa
from pydantic_core import from_json

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.line_reader import MAX_FILE_MEGABYTES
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


def is_array(start: str) -> bool:
    """Hugging Face's `to_json` writes JSON Lines, whatever the file's name."""
    return start.lstrip("\ufeff \t\r\n").startswith("[")


def array_rows(name: object, start: str, rest: IO[str]) -> list[Row]:
    text = start.removeprefix("\ufeff") + rest.read(MAX_FILE_MEGABYTES * 10**6)
    if rest.read(1):
        raise LexSubConError(f"{name}: past the limit of {MAX_FILE_MEGABYTES} MB; use JSON Lines")
    try:
        items = _parse(text)
    except ValueError as error:
        raise LexSubConError(f"{name}: {error}") from error
    rows = []
    for number, item in enumerate(items, start=1):
        try:
            rows.append(Row(f"item {number}", _cells(item)))
        except ValueError as error:
            rows.append(Row(f"item {number}", {"text": json.dumps(item)}, str(error)))
    return rows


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
