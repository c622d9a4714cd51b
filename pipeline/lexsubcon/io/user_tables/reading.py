"""Opens a user's table or file of texts by its suffix. No file is ever held in memory whole."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.delimited import delimited_rows, find_header
from lexsubcon.io.user_tables.jsonl import json_rows, json_schema
from lexsubcon.io.user_tables.lines import plain_rows
from lexsubcon.io.user_tables.row import Row, RowFile, canonical, check_columns

FORMATS = (".txt", ".csv", ".tsv", ".jsonl", ".parquet")
PARQUET_BATCH = 256


def format_of(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise LexSubConError(f"{path}: the name must end in one of {', '.join(FORMATS)}")
    return suffix


def open_rows(path: Path, required: Sequence[str] = ("text",)) -> RowFile:
    """Reads the file through once, so that a fault of the whole file shows before any work."""
    try:
        file = _open(path, format_of(path), required)
    except pa.ArrowException as error:
        raise LexSubConError(f"{path} is not a Parquet file, or is damaged") from error
    except OSError as error:
        raise LexSubConError(f"{path}: {error.strerror or error}") from error
    if not file.count:
        raise LexSubConError(f"{path}: the file has no rows")
    return file


def _open(path: Path, suffix: str, required: Sequence[str]) -> RowFile:
    if suffix == ".parquet":
        with path.open("rb") as file:
            schema = pq.read_schema(file).remove_metadata()
        check_columns(path, schema.names, required)
        rows = partial(_parquet_rows, path)
    elif suffix == ".jsonl":
        rows = partial(json_rows, path)
        schema = json_schema(rows())
        if schema.names:  # keys may differ in case from line to line
            check_columns(path, set(map(canonical, schema.names)), required)
    elif suffix == ".txt":
        rows, schema = partial(plain_rows, path), pa.schema({"text": pa.string()})
        if set(required) != {"text"}:
            raise LexSubConError(f"{path}: a .txt file has no columns; name a table .csv or .tsv")
    else:
        header = find_header(path, required)
        rows = partial(delimited_rows, path, header)
        schema = pa.schema(dict.fromkeys(header.names, pa.string()))
    return RowFile(path, schema, sum(1 for _ in rows()), rows)


def _parquet_rows(path: Path) -> Iterator[Row]:
    with path.open("rb") as file:
        batches = pq.ParquetFile(file, buffer_size=2**20).iter_batches(PARQUET_BATCH)
        for number, cells in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            if any(cell is not None for cell in cells.values()):
                yield Row(f"row {number}", cells)
