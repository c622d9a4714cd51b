"""The metrics and methods of word similarity, against worked examples and published files."""

import json
import math

import h5py
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hmean, pearsonr, spearmanr

from lexsubcon.core.errors import LexSubConError
from lexsubcon.metrics.similarity import correlations, intervals
from lexsubcon.models.elmo import Elmo
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.similarity import count_centroids
from lexsubcon.similarity.blending import fit, out_of_fold
from lexsubcon.similarity.contexts import Pair, read_marks
from lexsubcon.similarity.cosines import Cosines
from lexsubcon.similarity.elmo_cosines import tokenise
from lexsubcon.similarity.overlaps import sense_overlap, substitute_overlap, substitute_profile
from lexsubcon.similarity.static_vectors import measure_vectors


def pair(first, second):
    return Pair(("cat", "dog"), (read_marks(first), read_marks(second)))


@given(st.integers(0, 10**6))
def test_the_subtasks_follow_their_definitions(seed):
    generator = np.random.default_rng(seed)
    human = generator.integers(0, 11, (20, 2)).astype(float)  # with ties
    predicted = human + generator.normal(size=(20, 2)) + [0, 2]
    x, y = (each[:, 1] - each[:, 0] for each in (predicted, human))
    both = [measure(predicted.ravel(), human.ravel())[0] for measure in (pearsonr, spearmanr)]
    expected = {"subtask1": x @ y / math.sqrt((x @ x) * (y @ y)), "subtask2": hmean(both)}
    assert correlations(predicted, human) == pytest.approx(expected, abs=1e-4)


def test_an_undefined_correlation_is_none():
    human = np.array([[1.0, 2], [5, 3], [9, 8]])
    unchanging = np.array([[1.0, 1], [4, 4], [7, 7]])
    assert correlations(unchanging, human)["subtask1"] is None
    assert intervals(unchanging, human)["subtask1"] is None
    assert correlations(np.full((3, 2), 0.1), human) == {"subtask1": None, "subtask2": None}
    opposite_signs = np.array([[5.0, 4], [2, 3], [100, 1]])
    assert correlations(opposite_signs, human)["subtask2"] is None


def test_a1_1_adds_the_cosine_of_the_counts_to_the_closer_context():
    # The counts of cat, dog, fox, hen and owl are 1 1 0 0 0, and 1 1 1 1 1.
    moved = count_centroids.measure(
        [pair("The *cat*, a *dog*!", "*Cat* *dog* fox hen owl")], "en", None
    )
    assert moved["shift"] == pytest.approx(np.array([-1, 1]) * 2 / math.sqrt(10))
    tied = pair("*cat* *dog* fox", "hen *dog* *cat*")
    only_stop_words = pair("*the* *a*", "*a* *the*")
    assert not count_centroids.measure([tied, only_stop_words], "en", None)["shift"].any()


def test_a1_2_and_a1_3_move_by_the_centroids():
    vectors = {"cat": [3, 0], "dog": [0, 3], "fox": [3, 3], "owl": [-3, 0]}
    known = pair("*cat* and *dog*, fox zzxq", "*cat* *dog* owl")
    found = measure_vectors([known], "en", vectors)  # the centroids are (2, 2) and (0, 1)
    assert found["centroid_shift"] == pytest.approx(np.array([1, -1]) / math.sqrt(2))
    assert found["multi_centroid_shift"] == pytest.approx([0.5**0.5 / 10, -(2.5**0.5) / 10])
    assert not np.any(list(measure_vectors([known], "en", {"fox": [3, 3]}).values()))


def test_elmo_matches_allennlps_own_output(benchmark_data):
    folder = benchmark_data / "elmo_fixture"
    elmo = Elmo(folder / "options.json", folder / "lm_weights.hdf5", "cpu")
    sentences = [each[0].split() for each in json.loads((folder / "sentences.json").read_text())]
    assert len(set(map(len, sentences))) == 3  # so two of them are padded
    for number, layers in enumerate(elmo.layers(sentences)):
        with h5py.File(folder / f"lm_embeddings_{number}.hdf5") as file:
            assert np.abs(layers[-1] - np.concatenate(file["0"][()], axis=1)).max() < 1e-4


def test_elmo_gets_lower_case_tokens_with_each_word_whole():
    tokens, places = tokenise(read_marks("Her *Well-being*, or *health*?"))
    assert (tokens, places) == (["her", "well-being", ",", "or", "health", "?"], [1, 4])


def test_the_overlaps_are_cosines():
    first = substitute_profile("big", {"large": 0, "huge": math.log(1 / 16)})
    assert substitute_overlap(first, substitute_profile("large", {})) == pytest.approx(1 / 1.5)
    x, y = np.eye(2)
    assert sense_overlap([(x, 0.5), (y, 0.5)], [(x, 1)]) == pytest.approx(0.5**0.5)
    assert sense_overlap([], [(x, 1)]) == 0


@pytest.fixture
def rated():
    x, noise = np.random.default_rng(0).random((2, 60))
    lemmas = [[f"a{row // 2}", "b"] for row in range(58)] + [["b", "a0"]] * 2
    return pl.DataFrame({"lemmas": lemmas, "x": x, "noise": noise, "rating": 1 + 6 * x})


def test_the_line_is_recovered_and_stays_on_the_scale(rated):
    line = fit(rated, ["x", "noise"])
    assert (*line.weights.values(), line.intercept) == pytest.approx((6, 0, 1), abs=1e-9)
    assert list(line.rate({"x": np.array([-1, 2]), "noise": np.zeros(2)})) == [0, 10]


def test_no_rating_of_two_words_reaches_their_own_score(rated):
    changed = rated.with_columns(rating=pl.Series([9.0, 0.0, *rated["rating"][2:]]))
    moved = out_of_fold(changed, ["x"]) != out_of_fold(rated, ["x"])
    assert not moved[[0, 1, 58, 59]].any()  # the last pair has the first one's words
    assert moved.mean() > 0.8


@pytest.fixture(scope="module")
def cosines(tiny):
    return Cosines(WordEncoder(tiny.encoder, "cpu", "int8"), "en")


def test_a_contexts_cosines_do_not_depend_on_its_company(cosines):
    texts = ("A *cat* met a *dog*.", "The *dog* saw no *cat*.", "*Unbuttoned* [SEP] 🦊 *coats*")
    contexts = list(map(read_marks, texts))
    together, alone = cosines.measure(contexts), cosines.measure(contexts[:1])
    assert {name: each[0] for name, each in together.items()} == {k: v[0] for k, v in alone.items()}
    assert together["alone"][0] == together["alone"][1]
    assert together["centred"][0] != together["centred"][1]


def test_a_long_text_is_cut_to_what_is_near_either_word(cosines):
    def measured(far, near="It rained. "):
        text = (
            f"{far * 900}{near * 60}a *cat* {'and so ' * 900}a *dog* {'on and ' * 200}{far * 900}"
        )
        return cosines.measure([read_marks(text)])["centred"]

    assert measured("Snow fell. ") == measured("Owls flew. ") != measured("Snow fell. ", "Go on. ")


def test_a_word_that_the_tokenizer_drops_is_named(tiny):
    with pytest.raises(LexSubConError, match="reads nothing in the word"):
        WordEncoder(tiny.encoder, "cpu", "fp32").states([("a \u200b b", [(2, 3)])])
