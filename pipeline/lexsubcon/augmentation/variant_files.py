"""A table and each row's draws -> the file of variants, and a summary."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

import pyarrow as pa
from pydantic import TypeAdapter

from lexsubcon.augmentation.drawing import Outcome
from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables import writing
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.row import Row

OFFSETS = dict.fromkeys(("old_start", "old_end", "new_start", "new_end"), pa.int64())
CHANGE = pa.struct(dict.fromkeys(("column", "old", "new"), pa.string()) | OFFSETS)
ADDED = pa.schema({"source_row": pa.int64(), "changes": pa.list_(CHANGE)})
OUTCOME = TypeAdapter(Outcome)  # one row's, to and from JSON


def check_output(table: LabelledTable, output: UserFile) -> None:
    writing.check_output(table.source, output, ADDED.names)
    if output.format in ("txt", "conll") and table.source.file.format != output.format:
        raise LexSubConError(
            f"{output} could hold no labels of this input: name it .jsonl, .parquet, .csv or .tsv"
        )


def as_line(row: Row, outcome: Outcome) -> bytes:
    """With a checksum of both, so that edits are never applied to another text."""
    drawn = OUTCOME.dump_json(outcome)
    return _checksum(row, drawn) + b" " + drawn


def is_of(row: Row, line: bytes) -> bool:
    checksum, _, drawn = line.rstrip(b"\n").partition(b" ")
    return checksum == _checksum(row, drawn)


def _checksum(row: Row, drawn: bytes) -> bytes:
    return b"%08x" % zlib.crc32(repr(row.cells).encode() + drawn)


def with_rows(table: LabelledTable, lines: Iterable[bytes]) -> Iterator[tuple[Row, Outcome]]:
    for row, line in zip_longest(table.source.rows(), lines):
        if not (row and line and is_of(row, line)):
            raise LexSubConError(f"{table.source.file} changed during the run: run it again")
        yield row, OUTCOME.validate_json(line.partition(b" ")[2])


def write_variants(
    table: LabelledTable,
    drawn: Iterable[tuple[Row, Outcome]],
    output: UserFile,
    wanted: int,
    keep_original: bool = False,
) -> str:
    guard = output.format in writing.SEPARATORS and output.guards_formulas
    counts, reasons = Counter[int](), Counter[str]()

    def records() -> Iterator[writing.Record]:
        for number, (row, (draws, why_none)) in enumerate(drawn, start=1):
            counts[len(draws)] += 1
            reasons[why_none] += 1
            # With copies for the variants that it lacks, each class keeps its share of the rows.
            written = [(), *draws, *[()] * (wanted - len(draws))] if keep_original else draws
            try:
                labelled = table.read(row) if written else None
            except LexSubConError:  # it has been reported
                labelled = None
            for draw in written:
                cells, changes = labelled.variant(draw, guard) if labelled else (row.cells, [])
                yield {**cells, "source_row": number, "changes": changes}

    if output.format == "txt":
        writing.write_lines((each["text"] for each in records()), output)
    else:
        writing.write_records(records(), table.source, ADDED, output)
    variants = sum(size * rows for size, rows in counts.items())
    why = ", ".join(f"{rows} with {reason}" for reason, rows in reasons.most_common() if reason)
    copies = f"copies: {wanted * counts.total() - variants}; " * keep_original
    return (
        f"variants: {variants}, from {counts.total()} rows; {copies}"
        f"rows with fewer than {wanted}: {counts.total() - counts[wanted]}; with none: {counts[0]}"
    ) + f" ({why})" * bool(why)
