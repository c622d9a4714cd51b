"""Opens a user's table or file of texts. Only a JSON array is ever held in memory whole."""

import shutil
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.conll import conll_rows
from lexsubcon.io.user_tables.delimited import delimited_rows, find_dialect, settle_quoting
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.json_rows import array_rows, is_array, json_rows, schema_of
from lexsubcon.io.user_tables.lines import UNDECODED, Lines, numbered_lines, open_text, plain_rows
from lexsubcon.io.user_tables.row import Row, RowFile, canonical, check_columns

PARQUET_BATCH = 256
STREAMED_FORMATS = ("txt", "csv", "jsonl", "conll")  # the others must be read to the end first
Rows = Callable[[], Iterator[Row]]


def open_rows(
    file: Path | UserFile, required: Sequence[str] = ("text",), streaming: bool = False
) -> RowFile:
    """Reads the file through once, so that a fault of the whole file shows before any work.

    With `streaming`, a pipe's rows come as they arrive instead, and can be read only once.
    """
    file = UserFile.at(file) if isinstance(file, Path) else file
    with _reporting_failure(file):
        if file.is_pipe and streaming and file.format in STREAMED_FORMATS:
            arriving = numbered_lines(file, sys.stdin.buffer)
            found = _open_lines(file, lambda: arriving, required, once=True)
        else:
            found = _open(
                file, _spooled() if file.is_pipe else lambda: file.path.open("rb"), required
            )
            found = replace(found, count=sum(1 for _ in found.rows()))
    if found.count == 0:
        raise LexSubConError(f"{file}: the file has no rows")

    def rows() -> Iterator[Row]:
        with _reporting_failure(file):
            yield from found.rows()

    return replace(found, rows=rows)


@contextmanager
def _reporting_failure(file: UserFile) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise LexSubConError(f"{file}: {UNDECODED}") from error
    except pa.ArrowException as error:
        raise LexSubConError(f"{file} is not a Parquet file, or is damaged") from error
    except (EOFError, zlib.error) as error:
        raise LexSubConError(f"{file} is cut short or damaged") from error
    except OSError as error:
        raise LexSubConError(f"{file}: {error.strerror or error}") from error


def _spooled() -> Callable[[], IO[bytes]]:
    """Standard input, in a temporary file that lasts as long as the result."""
    folder = TemporaryDirectory()
    with Path(folder.name, "input").open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    return lambda: Path(folder.name, "input").open("rb")


def _open(file: UserFile, content: Callable[[], IO[bytes]], required: Sequence[str]) -> RowFile:
    if file.format == "parquet":
        with content() as opened:
            schema = pq.read_schema(opened)
        check_columns(file, schema.names, required)
        return RowFile(file, schema, None, partial(_parquet_rows, content))
    if file.format == "xlsx":
        from lexsubcon.io.user_tables.workbook import read_workbook

        return _with_schema(file, read_workbook(file, content, required), required)
    if file.format == "json":
        with content() as opened, open_text(file, opened) as text:
            if is_array(start := text.read(1000)):
                return _with_schema(file, array_rows(file, start, text).__iter__, required)
    return _open_lines(file, lambda: numbered_lines(file, content()), required)


def _open_lines(
    file: UserFile, lines: Callable[[], Lines], required: Sequence[str], once: bool = False
) -> RowFile:
    first = "" if once else next((line for _, line in lines() if line.strip()), "")
    if file.format == "txt" and "\t" in first and required[0] in map(canonical, first.split("\t")):
        file = replace(file, format="tsv")  # as Excel names it
    if file.format in ("csv", "tsv"):
        dialect = find_dialect(file, lines(), required)
        dialect = dialect if once else settle_quoting(file, lines(), dialect)
        schema = pa.schema(dict.fromkeys(dialect.names, pa.string()))
        return RowFile(file, schema, None, lambda: delimited_rows(lines(), dialect))
    if file.format == "txt":
        if set(required) != {"text"}:
            raise LexSubConError(f"{file}: a .txt file has no columns; name a table .csv or .tsv")
        return RowFile(file, pa.schema({"text": pa.string()}), None, lambda: plain_rows(lines()))
    parse = partial(conll_rows, column=required[0]) if file.format == "conll" else json_rows
    if once:  # its first row has to stand for all
        rest = parse(lines())
        head = list(islice(rest, 1))
        found = _with_schema(file, head.__iter__, ())
        return replace(found, count=None if head else 0, rows=lambda: chain(head, rest))
    found = _with_schema(file, lambda: parse(lines()), required)
    return replace(found, separator="\t" if "\t" in first else " ")


def _with_schema(file: UserFile, rows: Rows, required: Sequence[str]) -> RowFile:
    schema = schema_of(rows())
    if schema.names:  # keys may differ in case from row to row
        check_columns(file, set(map(canonical, schema.names)), required)
    return RowFile(file, schema, None, rows)


def _parquet_rows(content: Callable[[], IO[bytes]]) -> Iterator[Row]:
    with content() as file:
        batches = pq.ParquetFile(file, buffer_size=2**20).iter_batches(PARQUET_BATCH)
        for number, cells in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            if any(cell is not None for cell in cells.values()):
                yield Row(f"row {number}", cells)
