"""Labelled sentences, and the corpus's way of writing them: `A {big|large,huge|small} dog.`"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lexsubcon.io.line_reader import parse_lines

MARK = re.compile(r"\{([^{}|]+)\|([^{}|]*)(?:\|([^{}|]*))?\}")
STRAY = re.compile(r"[{}|]")
HELD_OUT = "held-out"  # the files whose names begin so are never trained on


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    right: Mapping[str, float]  # the best has a share of 1; empty if no word would do
    wrong: tuple[str, ...] | None = None  # None if no answers were judged
    pos: str | None = None
    is_inflected: bool = True  # else the words may be lemmas


@dataclass(frozen=True)
class Lesson:
    text: str
    marks: tuple[Mark, ...]


def read_corpus(paths: Iterable[Path]) -> list[Lesson]:
    return [lesson for path in paths for _, lesson in parse_lines(path, parse_lesson)]


def parse_lesson(line: str) -> Lesson:
    line, text, marks, done = line.strip(), "", [], 0
    if STRAY.search(MARK.sub("", line)) or not MARK.search(line):
        raise ValueError(
            "expected a sentence with marks like {big|large,huge} or {big|large|small}"
        )
    for found in MARK.finditer(line):
        text += line[done : found.start()]
        right = {word: 1 / place for place, word in enumerate(_words(found[2]), start=1)}
        wrong = None if found[3] is None else _words(found[3])
        marks.append(Mark(len(text), len(text) + len(found[1]), right, wrong))
        text, done = text + found[1], found.end()
    return Lesson(text + line[done:], tuple(marks))


def from_votes(start: int, end: int, votes: Mapping[str, int], pos: str | None) -> Mark:
    """The votes are squared, as a word that only one annotator gave is often a loose one."""
    most = max(votes.values())
    right = {plain(word): (count / most) ** 2 for word, count in votes.items()}
    return Mark(start, end, right, pos=pos, is_inflected=False)


def plain(word: str) -> str:
    """As the table of forms spells it."""
    return " ".join(word.lower().replace("\u2019", "'").split())


def _words(listed: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(plain, listed.split(",")))))
