import numpy as np
import polars as pl
import pytest

from lexsubcon.core.errors import LexSubConError
from lexsubcon.substitution.ranker.trees import Trees
from lexsubcon.substitution.training import ranker_fitting
from lexsubcon.substitution.training.ranker_fitting import fit_trees

LEMMAS = 12
INSTANCES = pl.DataFrame(
    {
        "instance": str(number),
        "lemma": f"lemma{number % LEMMAS}",
        "gold": [
            {"substitute": f"w{number % LEMMAS}", "count": 4},
            {"substitute": "Z ", "count": 1},
        ],
    }
    for number in range(40 * LEMMAS)
)
WORDS = pl.DataFrame({"candidate": [*(f"w{number}" for number in range(LEMMAS)), "z"]})
ROWS = INSTANCES.select("instance").join(WORDS, how="cross", maintain_order="left_right")
LABELLED = ranker_fitting.label(ROWS, INSTANCES)
SETTINGS = {"num_iterations": 60, "learning_rate": 0.3, "min_data_in_leaf": 5, "num_threads": 1}


def test_a_label_is_the_count_over_the_items_highest():
    labels = LABELLED.filter(pl.col("label") > 0, instance="3")
    assert labels.select("candidate", "label").rows() == [("w3", 1.0), ("z", 0.25)]


def test_out_of_fold_scores_gain_from_a_real_clue_but_not_from_remembering_lemmas():
    def p_at_1(scores):
        return ranker_fitting.measure(ROWS, scores, INSTANCES)["p_at_1"]

    lemma = pl.col("instance").cast(int) % LEMMAS
    word = pl.col("candidate").str.strip_prefix("w").cast(int, strict=False)
    names = ROWS.select(pair=100 * lemma + word)
    trees, scores = ranker_fitting.fit(names, LABELLED, {**SETTINGS, "max_bin": 255}, "test")
    assert p_at_1(trees.log_odds(names)) == 100
    assert p_at_1(scores) < 20
    _, scores = ranker_fitting.fit(ROWS.select(fits=lemma == word), LABELLED, SETTINGS, "test")
    assert p_at_1(scores) == 100


def test_trees_read_their_columns_by_name():
    inputs = pl.DataFrame({"noise": np.arange(len(ROWS)) % 7, "clue": LABELLED["label"]})
    trees = Trees(fit_trees(inputs, LABELLED["label"], SETTINGS).text)
    shuffled = inputs.select("clue", "noise", extra=1)
    np.testing.assert_array_equal(trees.log_odds(shuffled), trees.log_odds(inputs))
    with pytest.raises(LexSubConError, match="the ranker reads clue"):
        trees.log_odds(inputs.drop("clue"))


def test_data_that_nothing_can_be_learned_from_is_refused():
    with pytest.raises(LexSubConError, match="4 or more target lemmas, but there are 3"):
        ranker_fitting.label(ROWS, INSTANCES.head(3))
    with pytest.raises(LexSubConError, match="no gold substitute was proposed"):
        ranker_fitting.label(ROWS.with_columns(candidate=pl.lit("other")), INSTANCES)
