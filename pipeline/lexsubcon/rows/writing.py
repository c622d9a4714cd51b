"""Writes each input row again, with its substitutes or its error."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import to_json

from lexsubcon.errors import LexSubConError
from lexsubcon.files import written_atomically
from lexsubcon.plain_text import for_spreadsheet, for_terminal
from lexsubcon.rows.reading import format_of
from lexsubcon.rows.row import Row, RowFile, canonical
from lexsubcon.suggesting.display import as_table
from lexsubcon.suggesting.results import Suggestion
from lexsubcon.tables import metadata

Answer = tuple[Row, Suggestion | LexSubConError]

SHEET_COLUMNS = ("substitutes", "confidences", "rewritten", "error")
NESTED_COLUMNS = ("substitutes", "error")
ADDED_COLUMNS = {".txt": (), ".csv": SHEET_COLUMNS, ".tsv": SHEET_COLUMNS}
SUBSTITUTE = pa.struct(
    {
        "word": pa.string(),
        "lemma": pa.string(),
        "score": pa.float64(),
        "confidence": pa.float64(),
        "text": pa.string(),
        "features": pa.map_(pa.string(), pa.float64()),
    }
)
ROWS_PER_GROUP = 1024


def check_free_columns(source: RowFile, suffix: str) -> None:
    if taken := set(ADDED_COLUMNS.get(suffix, NESTED_COLUMNS)) & set(
        map(canonical, source.schema.names)
    ):
        raise LexSubConError(
            f"{source.path} has a column named {min(taken)}, which the output needs: rename it"
        )


def write_answers(answers: Iterable[Answer], source: RowFile, path: Path) -> None:
    """`path` is replaced only once every row is written."""
    suffix = format_of(path)
    check_free_columns(source, suffix)
    if path.is_dir():
        raise LexSubConError(f"{path} is a folder")
    if path.exists() and path.samefile(source.path):
        raise LexSubConError(f"{path} is the input too: name another output")
    try:
        with written_atomically(path.resolve()) as draft:
            if suffix == ".parquet":
                _write_parquet(iter(answers), source.schema, draft)
                return
            # Without the mark, Excel takes a CSV file for the system's code page.
            encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"
            with draft.open("w", encoding=encoding, newline="") as file:
                if suffix in (".csv", ".tsv"):
                    _write_sheet(answers, source.schema, file, "," if suffix == ".csv" else "\t")
                else:
                    (write_json_lines if suffix == ".jsonl" else write_tables)(answers, file)
    except OSError as error:
        raise LexSubConError(f"cannot write {path}: {error.strerror or error}") from error


def write_json_lines(answers: Iterable[Answer], file: TextIO) -> None:
    for row, result in answers:
        if isinstance(result, Suggestion):
            found = result.to_dict()
            line = found | {n: cell for n, cell in row.cells.items() if canonical(n) not in found}
        else:
            line = {**row.cells, "substitutes": [], "error": str(result)}
        print(_json(line), file=file, flush=True)


def write_tables(answers: Iterable[Answer], file: TextIO) -> None:
    for row, result in answers:
        shown = (
            as_table(result)
            if isinstance(result, Suggestion)
            else for_terminal(f"{row.place}: {result}")
        )
        print(shown, end="\n\n", file=file, flush=True)


def _write_sheet(answers: Iterable[Answer], schema: pa.Schema, file: TextIO, mark: str) -> None:
    writer = csv.writer(file, delimiter=mark)
    writer.writerow(map(_inert, [*schema.names, *SHEET_COLUMNS]))
    for row, result in answers:
        found = result.substitutes if isinstance(result, Suggestion) else []
        added = [
            "; ".join(each.word for each in found),
            "; ".join(f"{each.confidence:.3f}" for each in found if each.confidence is not None),
            found[0].text if found else "",
            "" if isinstance(result, Suggestion) else str(result),
        ]
        writer.writerow(map(_inert, [*map(row.cells.get, schema.names), *added]))


def _write_parquet(answers: Iterator[Answer], own: pa.Schema, path: Path) -> None:
    added = [("substitutes", pa.list_(SUBSTITUTE)), ("error", pa.string())]
    schema = pa.schema([*own, *added], metadata=metadata({}))
    texts = [field.name for field in own if field.type == pa.string()]

    def record(row: Row, result: Suggestion | LexSubConError) -> Mapping[str, Any]:
        cells = {**row.cells, **{name: _as_text(row.cells.get(name)) for name in texts}}
        if isinstance(result, Suggestion):
            return {**cells, "substitutes": result.to_dict()["substitutes"]}
        return {**cells, "substitutes": [], "error": str(result)}

    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while group := [record(*answer) for answer in islice(answers, ROWS_PER_GROUP)]:
            writer.write_table(pa.Table.from_pylist(group, schema))


def _inert(cell: Any) -> str:
    return for_spreadsheet(_as_text(cell) or "")


def _as_text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return _json(cell) if isinstance(cell, list | dict | bool | bytes) else str(cell)


def _json(value: Any) -> str:
    return to_json(value, bytes_mode="base64", inf_nan_mode="null", fallback=str).decode()
