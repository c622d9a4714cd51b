"""A user's table as a dataset: the files that `suggest` reads, with an optional column `gold`."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import Target, locate, split_words, tidy_candidates
from lexsubcon.io.user_tables.cells import nested
from lexsubcon.io.user_tables.problems import Problems
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import ANSWER_COLUMNS, Row
from lexsubcon.io.user_tables.writing import check_free_columns

COUNTED = re.compile(r"(.*?)(?: (\d{1,9}))?")


@dataclass(frozen=True)
class Entry:
    target: Target
    gold: dict[str, int] | None


def read_table(path: Path) -> dict[str, Entry]:
    """Entries by id, which is the row's line number."""
    source = open_rows(path)
    check_free_columns(source, ANSWER_COLUMNS)
    entries, problems = {}, Problems()
    for row in source.rows():
        try:
            if row.problem:
                raise LexSubConError(row.problem)
            entries[row_id(row)] = Entry(locate(row.query()), _gold(nested(row.get("gold"))))
        except LexSubConError as error:
            problems.add(row.place, error)
    if problems.rows:
        raise LexSubConError(f"{path}, {'; '.join(problems.described())}")
    return entries


def row_id(row: Row) -> str:
    return row.place.split()[-1]


def _gold(cell: object) -> dict[str, int] | None:
    """From a list, or text like `clever 3; smart`. A word without a count has 1."""
    if cell is None:
        return None
    words = split_words(cell) if isinstance(cell, str) else cell
    if not isinstance(words, list) or not words or not all(isinstance(w, str) for w in words):
        raise LexSubConError("gold must be words with optional counts, like 'clever 3; smart'")
    words = [part for word in words for part in word.split(";")]  # it ends a word in gold.txt
    counts: Counter[str] = Counter()
    for counted in filter(None, map(COUNTED.fullmatch, tidy_candidates(words))):
        counts[counted[1].lower()] += int(counted[2] or 1)
    return dict(counts)
