"""Writes rows with a user's columns and some of ours, in the format that the file's name gives."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import to_json

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.files import written_atomically
from lexsubcon.io.tables import metadata
from lexsubcon.io.user_tables.reading import format_of
from lexsubcon.io.user_tables.row import RowFile, canonical

SEPARATORS = {".csv": ",", ".tsv": "\t"}
ROWS_PER_GROUP = 1024
Record = Mapping[str, Any]


def check_free_columns(source: RowFile, added: Iterable[str]) -> None:
    if taken := set(added) & set(map(canonical, source.schema.names)):
        raise LexSubConError(
            f"{source.path} has a column named {min(taken)}, which the output needs: rename it"
        )


def check_output(source: RowFile, path: Path, added: Iterable[str]) -> None:
    format_of(path)
    check_free_columns(source, added)
    if path.is_dir():
        raise LexSubConError(f"{path} is a folder")
    if path.exists() and path.samefile(source.path):
        raise LexSubConError(f"{path} is the input too: name another output")


def write_records(records: Iterable[Record], source: RowFile, added: pa.Schema, path: Path) -> None:
    """A table or JSON Lines. `path` is replaced only once every row is written."""
    suffix, names = format_of(path), [*source.schema.names, *added.names]
    if suffix == ".jsonl":
        write_lines(map(as_json, records), path)
        return
    with written_atomically(path.resolve()) as draft:
        if suffix == ".parquet":
            schema = pa.schema([*source.schema, *added], metadata=metadata({}))
            _write_parquet(iter(records), schema, draft)
            return
        # Without the mark, Excel takes a CSV file for the system's code page.
        encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"
        with draft.open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, delimiter=SEPARATORS[suffix])
            writer.writerow(map(_inert, names))
            writer.writerows(map(_inert, map(record.get, names)) for record in records)


def write_lines(lines: Iterable[str], path: Path) -> None:
    with (
        written_atomically(path.resolve()) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(f"{line}\n" for line in lines)


def as_json(value: Any) -> str:
    return to_json(value, bytes_mode="base64", inf_nan_mode="null", fallback=str).decode()


def _write_parquet(records: Iterator[Record], schema: pa.Schema, path: Path) -> None:
    texts = [field.name for field in schema if field.type == pa.string()]
    rows = ({**each, **{name: _as_text(each.get(name)) for name in texts}} for each in records)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while group := list(islice(rows, ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _inert(cell: Any) -> str:
    return for_spreadsheet(_as_text(cell) or "")


def _as_text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return as_json(cell) if isinstance(cell, list | dict | bool | bytes) else str(cell)
