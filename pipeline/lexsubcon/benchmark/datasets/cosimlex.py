"""CoSimLex: tab-separated despite its suffix, with no quoting and the words in <strong> tags."""

import re
from pathlib import Path

from lexsubcon.io.downloads import fetch
from lexsubcon.io.line_reader import parse_lines
from lexsubcon.io.manifest import DataFile
from lexsubcon.similarity.contexts import Context, Pair, join_parts

COLUMNS = ("word1", "word2", "context1", "context2", "sim1", "sim2")
TAG = re.compile("</?strong>")
Rated = tuple[Pair, tuple[float, float]]


def read_cosimlex(path: Path) -> list[Rated]:
    """The columns of inflected forms are left unread: two English rows have them swapped."""
    return [rated for _, rated in parse_lines(path, _parse) if rated]


def _parse(line: str) -> Rated | None:
    cells = line.split("\t")[: len(COLUMNS)]
    if tuple(cells) == COLUMNS:
        return None
    if len(cells) < len(COLUMNS):
        raise ValueError(f"expected {', '.join(COLUMNS)}, with tabs between")
    word1, word2, context1, context2, sim1, sim2 = cells
    return Pair((word1, word2), (_context(context1), _context(context2))), (
        float(sim1),
        float(sim2),
    )


def _context(marked: str) -> Context:
    if TAG.findall(marked) != ["<strong>", "</strong>"] * 2:
        raise ValueError("a context must have two words in <strong> tags")
    return join_parts(*TAG.split(marked))


def fetch_cosimlex(file: DataFile) -> list[Rated]:
    return read_cosimlex(fetch(file, read_cosimlex))
