import math

import numpy as np
import polars as pl
import pytest

from lexsubcon.core.errors import LexSubConError
from lexsubcon.substitution.ranking import rank

CANDIDATES = pl.DataFrame({"instance": ["9", "9", "9", "10"], "candidate": ["c", "b", "a", "a"]})


def feature(*scores):
    return CANDIDATES.with_columns(score=pl.Series(scores, dtype=pl.Float64)).reverse()


def test_equation_8_is_the_weighted_sum_and_ties_keep_their_order():
    features = {"one": feature(4, 1, 0, 3), "two": feature(1, 2, 0, 1)}
    ranking = rank(CANDIDATES, features, {"one": 0.5, "two": -0.25})
    assert ranking.select("instance", "candidate", "score", "rank").rows() == [
        ("9", "c", 1.75, 1),
        ("9", "b", 0.0, 2),
        ("9", "a", 0.0, 3),
        ("10", "a", 1.25, 1),
    ]


@pytest.mark.parametrize("broken", [feature(1, math.nan, 0, 0), feature(1, 2, 3, 4).head(3)])
def test_a_missing_or_undefined_score_is_an_error(broken):
    with pytest.raises(LexSubConError, match="feature one lacks a finite score"):
        rank(CANDIDATES, {"one": broken}, {"one": 1.0})


def test_standardised_terms_are_scaled_by_the_kept_candidates_alone():
    flags = {"kept": [True, True, False, True], "given": [False, True, True, False]}
    candidates = CANDIDATES.hstack(pl.DataFrame(flags))
    features = {"one": feature(10, 30, 60, 5), "flat": feature(2, 2, 2, 2)}
    ranking = rank(candidates, features, {"one": 0.5, "flat": 1}, standardise=True)
    assert ranking.select("candidate", "one", "score").rows() == [
        ("a", 4.0, 2.0),
        ("b", 1.0, 0.5),
        ("a", 0.0, 0.0),
    ]


def test_an_outside_feature_of_the_given_words_alone_is_scaled_by_those():
    flags = {"kept": [True, False, False, True], "given": [False, True, True, False]}
    candidates = CANDIDATES.hstack(pl.DataFrame(flags))
    outside = feature(None, 30, 60, 5).drop_nulls()
    ranking = rank(candidates, {"one": outside}, {"one": 1}, standardise=True)
    assert ranking.select("candidate", "score").rows() == [("a", 1.0), ("b", -1.0), ("a", 0.0)]


def test_an_items_standardised_scores_do_not_depend_on_its_batch_to_the_last_bit():
    keys = {"instance": np.repeat(list("abcdefgh"), 40), "candidate": list(map(str, range(320)))}
    table = pl.DataFrame({**keys, "score": np.random.default_rng(0).normal(size=320)})

    def scores(rows):
        candidates = rows.drop("score").with_columns(kept=True, given=False)
        return rank(candidates, {"one": rows}, {"one": 1}, standardise=True)["score"].to_list()

    assert scores(table) == [x for rows in table.partition_by("instance") for x in scores(rows)]
