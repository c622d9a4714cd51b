"""How the time to read a labelled table grows with its rows, in each format.

python benchmarks/reading.py [ROWS]

Each file is opened and checked as `augment` does before any model runs, at ROWS and at ten times
as many. A ratio near 10 is linear.
"""

import gzip
import json
import logging
import sys
import time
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
REPEATS = 3


def sheet(rows: int) -> pd.DataFrame:
    return pd.DataFrame([{**ROW, "label": json.dumps(ROW["label"])}] * rows)


def lines(rows: int) -> str:
    return f"{json.dumps(ROW)}\n" * rows


WRITERS: dict[str, Callable[[Path, int], object]] = {
    "plain.txt": lambda path, rows: path.write_text(f"{TEXT}\n" * rows),
    "pandas.csv": lambda path, rows: sheet(rows).to_csv(path, index=False),
    "pandas.tsv": lambda path, rows: sheet(rows).to_csv(path, index=False, sep="\t"),
    "open-quotes.tsv": lambda path, rows: path.write_text("text\tx\n" + f'"{TEXT}\ta\n' * rows),
    "lines.jsonl": lambda path, rows: path.write_text(lines(rows)),
    "lines.jsonl.gz": lambda path, rows: path.write_bytes(gzip.compress(lines(rows).encode())),
    "array.json": lambda path, rows: path.write_text(json.dumps([ROW] * rows)),
    "tags.conll": lambda path, rows: path.write_text(f"{TAGGED}\n" * rows),
    "pandas.parquet": lambda path, rows: sheet(rows).to_parquet(path),
    "pandas.xlsx": lambda path, rows: sheet(rows).to_excel(path, index=False),
}


def seconds(path: Path, rows: int) -> float:
    WRITERS[path.name](path, rows)
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        table = LabelledTable(path, Layout())
        if (table.source.count, table.problems().rows) != (rows, 0):
            raise SystemExit(f"{path.name} was misread")
        times.append(time.process_time() - started)
    return min(times)


def main(rows: int) -> None:
    logging.disable()
    found = []
    with TemporaryDirectory() as folder:
        for name in WRITERS:
            few, many = (seconds(Path(folder, name), count) for count in (rows, 10 * rows))
            found.append((name, few, many, many / few))
    headings = ("file", f"seconds for {rows:,}", f"for {10 * rows:,}", "ratio")
    print(tabulate(found, headings, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
