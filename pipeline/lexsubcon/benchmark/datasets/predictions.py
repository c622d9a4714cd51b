"""Prediction files: `best`, `oot`, the ranked candidates of GAP, SWORDS' and TSAR's."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from lexsubcon.benchmark.datasets import tsar
from lexsubcon.benchmark.datasets.semeval import split_answer_line
from lexsubcon.benchmark.datasets.swords import read_result
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.line_reader import parse_lines

Answers = dict[str, list[str]]
FILE_NAMES = {
    "best": "predictions.best",
    "oot": "predictions.oot",
    "ranked": "predictions.ranked",
    "swords": "predictions.lsr.json",
    "tsar": "predictions.tsv",
}
SEPARATORS = {"best": "::", "oot": ":::"}

logger = logging.getLogger(__name__)


def format_answers(rows: Iterable[tuple[str, str, Sequence[str]]], kind: str) -> str:
    """A `best` or `oot` file, from rows of key, id and answers."""
    return "".join(
        f"{key} {identifier} {SEPARATORS[kind]} {';'.join(answers)}\n"
        for key, identifier, answers in rows
    )


def format_ranked(rows: Iterable[tuple[str, str, Sequence[tuple[str, float]]]]) -> str:
    """A `ranked` file, from rows of key, id and scored words. Ties keep their order."""
    lines = []
    for key, identifier, scored in rows:
        entries = (f"{word} {score!r}" for word, score in sorted(scored, key=lambda e: -e[1]))
        lines.append("\t".join(["RESULT", f"{key} {identifier}", *entries]) + "\n")
    return "".join(lines)


def kind_of(path: Path) -> str:
    """Which prediction file this is, by its first row."""
    if path.suffix.lower() == ".gz":
        return "swords"
    for _, kind in parse_lines(path, _kind_of_row):
        return kind
    raise LexSubConError(f"{path}: the file has no rows")


def read_answers(path: Path, kind: str) -> Answers:
    """Each id's answers, best first, from a file of any kind in FILE_NAMES."""
    if kind == "swords":
        return read_result(path)
    parse: Callable[[str], tuple[str, list[str]]] = (
        tsar.parse_row if kind == "tsar" else _parse_ranked
    )
    if kind in SEPARATORS:
        parse = partial(split_answer_line, separator=SEPARATORS[kind])
    answers: Answers = {}
    repeated, spaced = [], []
    for number, (identifier, words) in parse_lines(path, parse):
        if identifier in answers:
            repeated.append(number)
        if any(word.endswith(" ") for word in words):
            spaced.append(number)
        answers.setdefault(identifier, words)
    if not answers:
        raise LexSubConError(f"{path}: the file has no rows")
    for numbers, problem in (
        (repeated, "an id is repeated, and only its first line counts"),
        (spaced, "an answer ends in a space, which the official scorers count as part of it"),
    ):
        if numbers:
            logger.warning("%s, line %d (%d in all): %s", path, numbers[0], len(numbers), problem)
    return answers


def _kind_of_row(line: str) -> str:
    start = line.lstrip().upper()
    if start.startswith(("{", "RESULT\t")):
        return "swords" if start.startswith("{") else "ranked"
    if "::" in line:
        return "oot" if ":::" in line else "best"
    if "\t" in line.strip():
        return "tsar"
    raise ValueError(f"not a row of a best, oot, ranked, TSAR or SWORDS result file: {line[:60]!r}")


def _parse_ranked(line: str) -> tuple[str, list[str]]:
    fields = [field.strip() for field in line.split("\t") if field.strip()]
    if len(fields) < 2 or fields[0].upper() != "RESULT" or " " not in fields[1]:
        raise ValueError(
            f"expected 'RESULT', 'lemma.pos id' and 'word score' entries between tabs, "
            f"found {line[:60]!r}"
        )
    scored = [_parse_scored(entry) for entry in fields[2:]]
    return fields[1].split()[-1], [word for word, _ in sorted(scored, key=lambda each: -each[1])]


def _parse_scored(entry: str) -> tuple[str, float]:
    word, _, number = entry.rpartition(" ")
    try:
        score = float(number)
    except ValueError:
        score = math.nan
    if not word or math.isnan(score):
        raise ValueError(f"the entry {entry[:60]!r} is not a word and a score")
    return word, score
