"""JSON Lines: an object, or just a text, on each line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from pydantic_core import from_json

from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.user_tables.lines import NOT_UTF8, numbered_lines, text_row
from lexsubcon.io.user_tables.row import Row

COLUMN_TYPES = {
    frozenset({"bool"}): pa.bool_(),
    frozenset({"int"}): pa.int64(),
    frozenset({"float"}): pa.float64(),
    frozenset({"int", "float"}): pa.float64(),
}
LARGEST_EXACT_INTEGER = 2**53


def json_rows(path: Path) -> Iterator[Row]:
    for number, line in numbered_lines(path):
        if line.strip():
            try:
                yield Row(f"line {number}", _parse(line))
            except ValueError as error:
                yield text_row(number, {"text": line.rstrip("\r\n")}, str(error))


def json_schema(rows: Iterable[Row]) -> pa.Schema:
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


def _parse(line: str) -> dict[str, object]:
    if SURROGATE.search(line):
        raise ValueError(NOT_UTF8)
    try:
        value = from_json(line.strip())
    except ValueError as error:
        raise ValueError(f"not JSON: {str(error).replace('line 1 ', '')}") from error
    if not isinstance(value, dict | str):
        raise ValueError('expected one object on each line, such as {"text": "a *big* dog"}')
    return value if isinstance(value, dict) else {"text": value}
