"""A table and each row's draws -> the file of variants, and a summary."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from pydantic import TypeAdapter

from lexsubcon.augmentation.drawing import Draw
from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables import writing
from lexsubcon.io.user_tables.reading import format_of

OFFSETS = dict.fromkeys(("old_start", "old_end", "new_start", "new_end"), pa.int64())
CHANGE = pa.struct(dict.fromkeys(("column", "old", "new"), pa.string()) | OFFSETS)
ADDED = pa.schema({"source_row": pa.int64(), "changes": pa.list_(CHANGE)})
DRAWS = TypeAdapter(list[Draw])  # one row's, to and from JSON


def check_output(table: LabelledTable, path: Path) -> None:
    writing.check_output(table.source, path, ADDED.names)
    if format_of(path) == ".txt" and format_of(table.source.path) != ".txt":
        raise LexSubConError(f"{path} could hold no labels: name it .jsonl, .parquet, .csv or .tsv")


def write_variants(table: LabelledTable, drawn: Iterable[bytes], path: Path, wanted: int) -> str:
    """`drawn` has the JSON of each row's draws."""
    sheet, counts = format_of(path) in writing.SEPARATORS, Counter[int]()

    def records() -> Iterator[writing.Record]:
        for number, (row, line) in enumerate(zip(table.source.rows(), drawn, strict=True), start=1):
            draws = DRAWS.validate_json(line)
            counts[len(draws)] += 1
            passages = table.passages(row) if draws else []
            for draw in draws:
                cells, changes = table.variant(row, passages, draw, sheet)
                yield {**cells, "source_row": number, "changes": changes}

    if format_of(path) == ".txt":
        writing.write_lines((each["text"] for each in records()), path)
    else:
        writing.write_records(records(), table.source, ADDED, path)
    variants = sum(size * rows for size, rows in counts.items())
    return (
        f"variants: {variants}, from {counts.total()} rows; "
        f"rows with fewer than {wanted}: {counts.total() - counts[wanted]}; with none: {counts[0]}"
    )
