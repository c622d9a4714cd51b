"""SemEval-2007 gold files, and the sentence files of Melamud et al. that go with them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.line_reader import line_error, parse_lines

T = TypeVar("T")
Gold = list[tuple[str, int]]

PARTS_OF_SPEECH = {"n": "n", "v": "v", "a": "a", "j": "a", "r": "r"}
# A key with two tags, like bar.n.v, marks a mistagged sentence: the last tag is the right one.
KEY = re.compile(r"(.+?)(?:\.[nvajr])?\.([nvajr])", re.IGNORECASE)
# One of CoInCo's substitutes is ";", which the official scorer can't read either.
SEMICOLON_ENTRY = re.compile(r";; \d+(?=;)")


@dataclass(frozen=True)
class Sentence:
    key: str
    text: str
    start: int
    end: int
    lemma: str
    pos: str


def read_sentences(path: Path, encoding: str = "utf-8-sig") -> dict[str, Sentence]:
    return _by_id(path, _parse_sentence, encoding)


def read_gold(path: Path, encoding: str = "utf-8-sig") -> dict[str, Gold]:
    return _by_id(path, _parse_gold, encoding)


def read_gold_keys(path: Path, encoding: str) -> dict[str, tuple[str, str | None]]:
    """Each item's lemma and, if the file gives it, its part of speech."""
    return _by_id(path, _parse_gold_key, encoding)


def split_answer_line(line: str, separator: str) -> tuple[str, list[str]]:
    """The id and the entries of a line like `bright.a 1 :: clever;smart`."""
    head, found, rest = line.partition(separator)
    names = head.split()
    if not found or len(names) < 2 or rest.startswith(":"):
        raise ValueError(f"expected 'lemma.pos id {separator} entry;entry', found {line[:60]!r}")
    # A space at the end stays: LS07's gold has both "garden" and "garden ", and they differ.
    return names[-1], [entry.lstrip().rstrip("\t") for entry in rest.split(";") if entry.strip()]


def _by_id(path: Path, parse: Callable[[str], tuple[str, T]], encoding: str) -> dict[str, T]:
    rows: dict[str, T] = {}
    for number, (identifier, row) in parse_lines(path, parse, encoding):
        if identifier in rows:
            raise line_error(path, number, f"id {identifier} is used twice")
        rows[identifier] = row
    if not rows:
        raise LexSubConError(f"{path}: the file has no rows")
    return rows


def _parse_sentence(line: str) -> tuple[str, Sentence]:
    fields = [field.strip(" ") for field in line.strip(" \t").split("\t")]
    if len(fields) != 4:
        raise ValueError(
            f"expected 4 tab-separated fields (lemma.pos, id, token index, tokens), "
            f"found {len(fields)}"
        )
    key, identifier, index, text = fields
    if not (named := KEY.fullmatch(key)):
        raise ValueError(f"{key!r} is not a lemma with a part of speech, such as bright.a")
    if len(identifier.split()) != 1:
        raise ValueError(f"the id {identifier!r} is empty or has a space")
    tokens = list(re.finditer("[^ ]+", text))
    if not index.isdecimal() or int(index) >= len(tokens):
        raise ValueError(f"the token index {index!r} is not a number from 0 to {len(tokens) - 1}")
    start, end = tokens[int(index)].span()
    pos = PARTS_OF_SPEECH[named[2].lower()]
    return identifier, Sentence(key, text, start, end, named[1].lower(), pos)


def _parse_gold_key(line: str) -> tuple[str, tuple[str, str | None]]:
    identifier, _ = split_answer_line(line, "::")
    key = line.partition("::")[0].strip().removesuffix(identifier).strip()
    named = KEY.fullmatch(key)
    pos = PARTS_OF_SPEECH[named[2].lower()] if named else None
    return identifier, ((named[1] if named else key).lower(), pos)


def _parse_gold(line: str) -> tuple[str, Gold]:
    identifier, entries = split_answer_line(SEMICOLON_ENTRY.sub("", line), "::")
    gold = []
    for entry in entries:
        substitute, _, count = entry.rstrip().rpartition(" ")
        if not substitute or not count.isdecimal():
            raise ValueError(f"the entry {entry[:60]!r} is not a substitute and a count")
        gold.append((substitute, int(count)))
    return identifier, gold
