"""TSAR-2022's files. A row has a sentence, its word, and then answers, with tabs between them."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import Target
from lexsubcon.io.line_reader import parse_lines
from lexsubcon.metrics.tsar import Item


def read_items(path: Path) -> dict[str, Item]:
    """From a gold file, which has a cell for each annotator."""
    items: dict[str, Item] = {}
    for _, (sentence, word, *answers) in parse_lines(path, _cells):
        item = items.setdefault(_identifier(sentence, word), Item(sentence, word, Counter()))
        item.votes.update(answers)
    if not any(item.votes for item in items.values()):
        raise LexSubConError(f"{path} has no gold answers")
    return items


def parse_row(line: str) -> tuple[str, list[str]]:
    sentence, word, *answers = _cells(line)
    return _identifier(sentence, word), answers


def format_rows(rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)


def target_of(item: Item) -> Target:
    """The files give no offset, so it is the word's first occurrence."""
    found = re.search(rf"(?<!\w){re.escape(item.word)}(?!\w)", item.sentence)
    if not found:
        raise LexSubConError(f"{item.word!r} is not a word of {item.sentence!r}")
    return Target(item.sentence, *found.span())


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < 2 or not all(cells[:2]):
        raise ValueError(
            f"expected a sentence, its word and answers between tabs, found {line[:60]!r}"
        )
    return [cells[0], *(cell.strip('"') for cell in cells[1:] if cell)]


def _identifier(sentence: str, word: str) -> str:
    """Pandas and spreadsheets put a sentence in quotes, and double its own. Those must still
    count, as two test items differ by one alone."""
    unquoted = re.sub('"+', '"', sentence).strip('"')
    plain = " ".join(unicodedata.normalize("NFKD", unquoted).lower().split())
    return f"{'_'.join(word.split())}-{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
