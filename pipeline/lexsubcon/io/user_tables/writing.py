"""Writes rows with a user's columns and some of ours, in any of the formats that are read."""

import csv
import gzip
import logging
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa
from pydantic_core import to_json

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.files import reporting_write_failure, sha256, written_atomically
from lexsubcon.io.tables import metadata
from lexsubcon.io.user_tables.conll import conll_text
from lexsubcon.io.user_tables.formats import PIPE, STDIN, STDOUT, UserFile
from lexsubcon.io.user_tables.parquet import write_parquet
from lexsubcon.io.user_tables.row import RowFile, canonical

SEPARATORS = {"csv": ",", "tsv": "\t"}
Record = Mapping[str, Any]

logger = logging.getLogger(__name__)


class Guarded(str):
    """A text that got its apostrophe before its offsets were counted."""


def check_free_columns(source: RowFile, added: Iterable[str]) -> None:
    if taken := set(added) & set(map(canonical, source.schema.names)):
        raise LexSubConError(
            f"{source.file} has a column named {min(taken)}, which the output needs: rename it"
        )


def check_output(source: RowFile, output: UserFile, added: Iterable[str]) -> None:
    check_free_columns(source, added)
    state = output.state(STDOUT)
    if state and stat.S_ISDIR(state.st_mode):
        raise LexSubConError(f"{output} is a folder")
    check_apart(source.file, output, "the input")
    # Only its content tells which file a pipe was fed from.
    if state and source.file.is_pipe and not output.is_pipe:
        with reporting_write_failure(output):
            if sha256(output.real_path) == source.sha256:
                raise LexSubConError(f"{output} holds the input: name another output")


def check_apart(read: UserFile, output: UserFile, role: str) -> None:
    """One terminal or socket may well be both, so only a plain file counts."""
    source, target = read.state(STDIN), output.state(STDOUT)
    if source and target and stat.S_ISREG(target.st_mode) and os.path.samestat(source, target):
        raise LexSubConError(f"{output} is {role} too: name another output")


def write_records(
    records: Iterable[Record], source: RowFile, added: pa.Schema, output: UserFile
) -> None:
    """A file takes its name only once every row is written. A pipe gets each row as it comes."""
    names = [*source.schema.names, *added.names]
    if output.format == "jsonl":
        write_lines(map(as_json, records), output)
    elif output.format == "json":
        items = ("," * bool(place) + as_json(each) for place, each in enumerate(records))
        write_lines(chain("[", items, "]"), output)
    elif output.format == "conll":
        own = source.schema.names
        write_lines((conll_text(each, own, source.separator) for each in records), output)
    elif output.format == "parquet":
        # The user's metadata has what pandas and Hugging Face know of the columns, such as labels.
        described = {**(source.schema.metadata or {}), **metadata({})}
        schema = pa.schema([*source.schema, *added], described)
        texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
        typed = ({**each, **{name: _as_text(each.get(name)) for name in texts}} for each in records)
        with _draft(output) as path:
            write_parquet(typed, schema, source.categories, path)
    elif output.format == "xlsx":
        from lexsubcon.io.user_tables.workbook import write_workbook

        with _draft(output) as path:
            rows = ([_for_excel(each.get(name)) for name in names] for each in records)
            write_workbook(chain([names], rows), path)
    else:
        _write_sheet(chain([names], ([each.get(n) for n in names] for each in records)), output)


def write_lines(lines: Iterable[str], output: UserFile) -> None:
    with _text_file(output) as file:
        for line in lines:
            print(line, file=file, flush=output.is_pipe)


def as_json(value: Any) -> str:
    return to_json(value, bytes_mode="base64", inf_nan_mode="null", fallback=str).decode()


@contextmanager
def _draft(output: UserFile) -> Iterator[Path]:
    if not output.is_pipe:
        with written_atomically(output.real_path) as draft:
            yield draft
        return
    with reporting_write_failure(output), TemporaryDirectory() as folder:
        yield (draft := Path(folder, "output"))
        is_standard = output.path == PIPE
        with (
            draft.open("rb") as file,
            nullcontext(sys.stdout.buffer) if is_standard else output.path.open("ab") as pipe,
        ):
            shutil.copyfileobj(file, pipe)


@contextmanager
def _text_file(output: UserFile, encoding: str = "utf-8") -> Iterator[IO[str]]:
    opener: Any = gzip.open if output.gzipped else open
    opener = partial(opener, newline="")
    with reporting_write_failure(output):
        if output.path == PIPE:
            yield sys.stdout
        elif output.is_pipe:
            with opener(output.path, "at", encoding="utf-8") as file:
                yield file
        else:
            with _draft(output) as draft, opener(draft, "wt", encoding=encoding) as file:
                yield file


def _write_sheet(rows: Iterable[list[Any]], output: UserFile) -> None:
    guarded = 0
    # Without the mark, Excel takes a CSV file for the system's code page.
    with _text_file(output, "utf-8-sig" if output.format == "csv" else "utf-8") as file:
        writer = csv.writer(file, delimiter=SEPARATORS[output.format])
        for row in rows:
            texts = [_as_text(cell) or "" for cell in row]
            safe = list(map(for_spreadsheet, texts)) if output.guards_formulas else texts
            guarded += sum(
                a != b or isinstance(a, Guarded) for a, b in zip(texts, safe, strict=True)
            )
            writer.writerow(safe)
            if output.is_pipe:
                file.flush()
    if guarded:
        logger.warning(
            "%s: an apostrophe was put before the cells that a spreadsheet would run (%d in all). "
            "To keep them as they are, write .jsonl or give --no-formula-guard",
            output,
            guarded,
        )


def _for_excel(cell: Any) -> Any:
    is_native = isinstance(cell, int | float) or hasattr(cell, "isoformat")
    is_exact = not (isinstance(cell, int) and abs(cell) >= 10**15)  # Excel keeps 15 digits
    return cell if is_native and is_exact and not getattr(cell, "tzinfo", None) else _as_text(cell)


def _as_text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return as_json(cell) if isinstance(cell, list | dict | bool | bytes) else str(cell)
