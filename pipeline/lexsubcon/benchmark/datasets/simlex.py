"""SimLex-999 and its translations: ratings of word pairs out of context, from 0 to 10."""

import statistics
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.line_reader import read_text
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import Row

COLUMNS = ("word1", "word2", "score")
Entries = Iterator[tuple[Sequence[str], float]]


def read_simlex(path: Path, layout: str) -> dict[frozenset[str], float]:
    """By `pair_key`. A translation may give a pair twice, and then it gets the mean."""
    scores = defaultdict(list)
    for words, score in READERS[layout](path):
        scores[pair_key(words)].append(score)
    return {key: statistics.fmean(each) for key, each in scores.items()}


def pair_key(words: Sequence[str]) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFC", word.strip().lower()) for word in words)


def _english(path: Path) -> Entries:
    text = zipfile.Path(path, "SimLex-999/SimLex-999.txt").read_text(encoding="utf-8")
    return ((cells[:2], float(cells[3])) for cells in _rows(text, "\t"))


def _croatian(path: Path) -> Entries:
    """It is rated from 0 to 6."""
    return ((cells[:2], float(cells[2]) * 10 / 6) for cells in _rows(read_text(path), " "))


def _finnish(path: Path) -> Entries:
    """Its score is that of the English pair."""
    return ((cells[:2], _number(cells[6])) for cells in _rows(read_text(path), ";"))


def _table(path: Path) -> Entries:
    for row in open_rows(path, COLUMNS).rows():
        try:
            yield _entry(row)
        except ValueError as error:
            raise LexSubConError(f"{path}, {row.place}: {error}") from error


def _entry(row: Row) -> tuple[Sequence[str], float]:
    if row.problem:
        raise ValueError(row.problem)
    if blank := [name for name in COLUMNS if row.get(name) is None]:
        raise ValueError(f"{blank[0]} is empty")
    *words, cell = (str(row.get(name)) for name in COLUMNS)
    try:
        if 0 <= (score := _number(cell)) <= 10:
            return words, score
    except ValueError:
        pass
    raise ValueError(f"the score {cell[:30]!r} is not a number from 0 to 10")


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return (line.split(separator) for line in text.splitlines()[1:])


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


READERS = {"english": _english, "croatian": _croatian, "finnish": _finnish, "table": _table}
