"""How the time and memory to read a labelled table grow with its rows, in each format.

python benchmarks/reading.py [ROWS]

Each file is opened and checked as `augment` does before any model runs, at ROWS and at ten times
as many. A ratio near 10 is linear. The memory is the most that Python's objects take at once.
"""

import gzip
import json
import logging
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from tabulate import tabulate

from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.config.sections import Layout

TEXT = "It was an awful day in Paris ."
ROW = {"id": 7, "text": TEXT, "label": [[23, 28, "CITY"]]}
TAGGED = "".join(f"{word} {'B-LOC' if word == 'Paris' else 'O'}\n" for word in TEXT.split())
INCHES = 'a pipe of 5","see note'  # a bad row, whose quote is never closed
REPEATS = 3


def sheet(rows: int) -> pd.DataFrame:
    return pd.DataFrame([{**ROW, "label": json.dumps(ROW["label"])}] * rows)


def categorical(rows: int) -> pd.DataFrame:
    return sheet(rows).assign(id=pd.Categorical([f"row {number}" for number in range(rows)]))


def lines(rows: int) -> str:
    return f"{json.dumps(ROW)}\n" * rows


WRITERS: dict[str, Callable[[Path, int], object]] = {
    "plain.txt": lambda path, rows: path.write_text(f"{TEXT}\n" * rows),
    "pandas.csv": lambda path, rows: sheet(rows).to_csv(path, index=False),
    "pandas.tsv": lambda path, rows: sheet(rows).to_csv(path, index=False, sep="\t"),
    "open-quotes.tsv": lambda path, rows: path.write_text("text\tx\n" + f'"{TEXT}\ta\n' * rows),
    "open-quotes.csv": lambda path, rows: path.write_text("text,x\n" + f"{INCHES}\n" * rows),
    "lines.jsonl": lambda path, rows: path.write_text(lines(rows)),
    "lines.jsonl.gz": lambda path, rows: path.write_bytes(gzip.compress(lines(rows).encode())),
    "array.json": lambda path, rows: path.write_text(json.dumps([ROW] * rows)),
    "tags.conll": lambda path, rows: path.write_text(f"{TAGGED}\n" * rows),
    "pandas.parquet": lambda path, rows: sheet(rows).to_parquet(path),
    "categories.parquet": lambda path, rows: categorical(rows).to_parquet(path),
    "pandas.xlsx": lambda path, rows: sheet(rows).to_excel(path, index=False),
}


def read(path: Path, rows: int) -> None:
    table = LabelledTable(path, Layout())
    bad = rows if path.name == "open-quotes.csv" else 0
    if (table.source.count, table.problems().rows) != (rows, bad):
        raise SystemExit(f"{path.name} was misread")


def seconds_and_megabytes(path: Path, rows: int) -> tuple[float, float]:
    WRITERS[path.name](path, rows)
    times = timeit.repeat(lambda: read(path, rows), "gc.enable()", time.process_time, REPEATS, 1)
    tracemalloc.start()
    read(path, rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(times), peak / 10**6


def main(rows: int) -> None:
    logging.disable()
    found = []
    with TemporaryDirectory() as folder:
        for name in WRITERS:
            few, many = (seconds_and_megabytes(Path(folder, name), n) for n in (rows, 10 * rows))
            found.append((name, few[0], many[0], many[0] / few[0], few[1], many[1]))
    small, large = f"for {rows:,}", f"for {10 * rows:,}"
    headings = ("file", f"seconds {small}", large, "ratio", f"MB {small}", large)
    print(tabulate(found, headings, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
