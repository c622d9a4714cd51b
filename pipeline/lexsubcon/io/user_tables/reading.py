"""Opens a user's table or file of texts. None is ever held in memory whole."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyarrow as pa

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.conll import conll_rows
from lexsubcon.io.user_tables.delimited import delimited_rows, find_dialect, settle_quoting
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.json_array import is_array
from lexsubcon.io.user_tables.json_rows import array_rows, json_rows, schema_of
from lexsubcon.io.user_tables.lines import UNDECODED, Lines, numbered_lines, open_text, plain_rows
from lexsubcon.io.user_tables.parquet import read_parquet
from lexsubcon.io.user_tables.row import Row, RowFile, canonical, check_columns
from lexsubcon.io.user_tables.snapshot import Snapshot

STREAMED_FORMATS = ("txt", "csv", "jsonl", "conll")  # the others must be read to the end first
Rows = Callable[[], Iterator[Row]]


def open_rows(
    file: Path | UserFile, required: Sequence[str] = ("text",), streaming: bool = False
) -> RowFile:
    """Reads the file through once, so that a fault of the whole file shows before any work.

    Every later pass gives those rows, whatever becomes of the file. With `streaming`, a pipe's
    rows come as they arrive instead, and can be read only once.
    """
    file = UserFile.at(file) if isinstance(file, Path) else file
    with _reporting_failure(file):
        if file.is_pipe and streaming and file.format in STREAMED_FORMATS:
            arriving = numbered_lines(file, file.open())
            found = _open_lines(file, lambda: arriving, required, once=True)
        else:
            snapshot = Snapshot(file)
            found = _open(file, snapshot.open, required)
            found = replace(found, count=sum(1 for _ in found.rows()), sha256=snapshot.sha256)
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


def _open(file: UserFile, content: Callable[[], IO[bytes]], required: Sequence[str]) -> RowFile:
    if file.format == "parquet":
        return read_parquet(file, content, required)
    if file.format == "xlsx":
        from lexsubcon.io.user_tables.workbook import read_workbook

        return _with_schema(file, read_workbook(file, content, required), required)
    if file.format == "json":
        with content() as opened, open_text(file, opened) as text:
            if is_array(text.read(1000)):
                return _with_schema(file, partial(_array_rows, file, content), required)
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


def _array_rows(file: UserFile, content: Callable[[], IO[bytes]]) -> Iterator[Row]:
    with content() as opened, open_text(file, opened) as text:
        yield from array_rows(file, text)
