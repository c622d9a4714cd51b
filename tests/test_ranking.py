import math

import polars as pl
import pytest

from lexsubcon.errors import LexSubConError
from lexsubcon.ranking import rank

CANDIDATES = pl.DataFrame({"instance": ["9", "9", "9", "10"], "candidate": ["c", "b", "a", "a"]})


def feature(*scores):
    return CANDIDATES.with_columns(score=pl.Series(scores, dtype=pl.Float64)).reverse()


def test_equation_8_is_the_weighted_sum_and_ties_go_alphabetically():
    features = {"one": feature(4, 1, 0, 3), "two": feature(1, 2, 0, 1)}
    ranking = rank(CANDIDATES, features, {"one": 0.5, "two": -0.25})
    assert ranking.select("instance", "candidate", "score", "rank").rows() == [
        ("9", "c", 1.75, 1),
        ("9", "a", 0.0, 2),
        ("9", "b", 0.0, 3),
        ("10", "a", 1.25, 1),
    ]


@pytest.mark.parametrize("broken", [feature(1, math.nan, 0, 0), feature(1, 2, 3, 4).head(3)])
def test_a_missing_or_undefined_score_is_an_error(broken):
    with pytest.raises(LexSubConError, match="feature one lacks a finite score"):
        rank(CANDIDATES, {"one": broken}, {"one": 1.0})
