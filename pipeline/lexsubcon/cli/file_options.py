"""The options for the files of `suggest` and `augment`, and the reading of rows in batches."""

import argparse
import logging
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from queue import Queue
from typing import TYPE_CHECKING

from lexsubcon.io.user_tables.formats import FORMATS, UserFile, is_pipe
from lexsubcon.io.user_tables.problems import Problems

if TYPE_CHECKING:
    from lexsubcon.io.user_tables.row import Row, RowFile

FILES = "txt, CSV, TSV, JSON, JSONL, CoNLL, Parquet or xlsx; - for a pipe"

logger = logging.getLogger(__name__)


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("files").add_argument
    add("--format", type=str.lower, choices=FORMATS, metavar="NAME", help="of a pipe, like jsonl")
    add("--encoding", metavar="NAME", default="utf-8", help="of the input, like cp1252 or utf-16")
    add("--no-formula-guard", action="store_true", help="in CSV, put no apostrophe before formulas")


def input_file(options: argparse.Namespace) -> UserFile:
    return replace(UserFile.at(options.input, options.format), encoding=options.encoding)


def output_file(options: argparse.Namespace, source: UserFile) -> UserFile:
    from lexsubcon.io.user_tables.writing import check_apart  # here, to keep --help quick

    fallback = options.format or (source.format if is_pipe(options.output) else None)
    file = UserFile.at(options.output, fallback)
    for name, path in vars(options).items():
        if isinstance(path, Path) and name not in ("input", "output"):
            check_apart(UserFile(path, "txt"), file, f"the --{name.replace('_', '-')}")
    return replace(file, guards_formulas=not options.no_formula_guard)


def batches(source: "RowFile", size: int, skipped: int = 0) -> Iterator[list["Row"]]:
    """Of a stream, a batch has just the rows that have arrived, so that none waits for the next."""
    rows = islice(source.rows(), skipped, None)
    if source.count is not None:
        yield from iter(lambda: list(islice(rows, size)), [])
        return
    arrived: Queue[Row | Exception | None] = Queue(size)

    def read() -> None:
        try:
            for row in rows:
                arrived.put(row)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    batch: list[Row] = []
    while (item := arrived.get()) is not None and not isinstance(item, Exception):
        batch.append(item)
        if len(batch) == size or arrived.empty():
            yield batch
            batch = []
    if batch:
        yield batch
    if item:
        raise item


def report(source: "RowFile", problems: Problems) -> None:
    for line in problems.described():
        logger.error("%s, %s", source.file, line)
