"""Another system's table of `instance`, `candidate` and `score`."""

import math
import re
from pathlib import Path

import polars as pl

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import tidy_candidates
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import WHOLE_NUMBER, Row

SCHEMA = pl.Schema({"instance": pl.String(), "candidate": pl.String(), "score": pl.Float64()})
DECIMAL_COMMA = re.compile(r"[^,.]*,[^,.]*")
MAYBE_THOUSANDS = re.compile(r"\s*[+-]?[1-9]\d{0,2},\d{3}\s*")


def read_outside(path: Path, scored: bool) -> pl.DataFrame:
    """One row for each instance and lower-cased candidate. Unless `scored`, scores are null."""
    columns = ("candidate", "instance", "score")[: 3 if scored else 2]
    scores: dict[tuple[str, str], float | None] = {}
    doubtful, has_decimal_commas = "", False
    for row in open_rows(path, columns).rows():
        try:
            if row.problem:
                raise LexSubConError(row.problem)
            key, score = (_instance(row), _candidate(row)), _score(row) if scored else None
            if scores.setdefault(key, score) != score:
                raise LexSubConError(f"a second score for {key[1]!r} in instance {key[0]}")
        except LexSubConError as error:
            raise LexSubConError(f"{path}, {row.place}: {error}") from error
        if scored and DECIMAL_COMMA.fullmatch(cell := str(row.get("score"))):
            has_decimal_commas |= not MAYBE_THOUSANDS.fullmatch(cell)
            doubtful = doubtful or f"{row.place}: the comma in {cell!r}"
    if doubtful and not has_decimal_commas:
        raise LexSubConError(f"{path}, {doubtful} may mark decimals or thousands: write no commas")
    return pl.DataFrame([(*key, score) for key, score in scores.items()], SCHEMA, orient="row")


def _instance(row: Row) -> str:
    if (cell := row.get("instance")) is None:
        raise LexSubConError("the instance is empty")
    number = WHOLE_NUMBER.fullmatch(str(cell))
    return number[1] if number else str(cell).strip()


def _candidate(row: Row) -> str:
    (word,) = tidy_candidates([row.get("candidate")])
    if ";" in word:
        raise LexSubConError("a candidate has a semicolon: give each candidate a row of its own")
    return word.lower()


def _score(row: Row) -> float:
    cell = "" if (found := row.get("score")) is None else str(found)
    try:
        score = float(cell.replace(",", ".") if DECIMAL_COMMA.fullmatch(cell) else cell)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise LexSubConError(f"the score {cell[:60]!r} is not a finite number")
    return score
