"""Marked texts, CoSimLex, SimLex, and the user's vector files."""

import gzip
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.benchmark.datasets.cosimlex import read_cosimlex
from lexsubcon.benchmark.datasets.simlex import pair_key, read_simlex
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.files import sha256
from lexsubcon.io.manifest import read_manifest
from lexsubcon.metrics.similarity import correlations
from lexsubcon.models.elmo import Elmo
from lexsubcon.models.word_vectors import read_vectors
from lexsubcon.similarity import count_centroids, data_files
from lexsubcon.similarity.contexts import read_marks
from lexsubcon.similarity.pair_table import as_pairs, as_table
from support.stages import run_stage
from support.vector_files import write_elmo, write_vectors

WORDS = st.text("abčšžäö", min_size=1, max_size=8)
AROUND = st.text("ab č🦊東.,'\"<>\n", max_size=20)


@given(AROUND, WORDS, AROUND, WORDS, AROUND, st.sampled_from(["NFC", "NFD"]))
def test_marks_give_the_two_words_and_leave_the_rest(before, first, between, second, after, form):
    marked = f"{before} *{first}* {between} *{second}* {after}"
    context = read_marks(unicodedata.normalize(form, marked))
    assert (context.text, context.words) == (marked.replace("*", ""), [first, second])


def test_punctuation_inside_the_marks_is_no_part_of_a_word():
    assert read_marks("2 * 3 **Cats,** and the *dog's* bowl").words == ["Cats", "dog"]


@pytest.mark.parametrize(
    ("language", "pairs", "simlex", "a1_1"),
    [("en", 340, 0.727, 0.726), ("hr", 112, 0.622, 0.623), ("fi", 24, 0.580, 0.579)],
)
def test_the_published_files_give_the_known_figures(benchmark_data, language, pairs, simlex, a1_1):
    declared = read_manifest().similarity["cosimlex"].languages[language]
    for file in (declared.pairs, declared.simlex):
        assert sha256(benchmark_data / file.path) == file.sha256
    rated = read_cosimlex(benchmark_data / declared.pairs.path)
    read, human = as_pairs(as_table(language, rated)), np.array([each for _, each in rated])
    assert (len(read), declared.items, read) == (pairs, pairs, [each for each, _ in rated])
    scores = read_simlex(benchmark_data / declared.simlex.path, declared.simlex_format)
    assert 9.5 < max(scores.values()) <= 10
    alone = np.array([[scores[pair_key(each.lemmas)]] * 2 for each in read])
    moved = alone + count_centroids.measure(read, language, None)["shift"].reshape(-1, 2)
    found = [correlations(each, human)["subtask2"] for each in (alone, moved)]
    assert found == pytest.approx([simlex, a1_1], abs=0.001)


def test_slovene_keeps_its_repeated_pairs(benchmark_data):
    rated = read_cosimlex(benchmark_data / "cosimlex/cosimlex_sl.csv")
    assert (len(rated), len({pair_key(each.lemmas) for each, _ in rated})) == (111, 108)


def test_a_context_without_two_marks_is_named_by_line(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("\na\tb\t<strong>a</strong> b\t<strong>a</strong><strong>b</strong>\t1\t2\n")
    with pytest.raises(LexSubConError, match="line 2: a context must have two words"):
        read_cosimlex(path)


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,score\nčoln,ladja,7.5\n",
        "\ufeffSimLex\r\n\r\nScore; Word2; POS; Word1\r\n7,5; Čoln; N; ladja\r\n;;;\r\n",
        "word1\tword2\tscore\nčoln\tladja\t7\nladja\tc\u030coln\t8\n",
    ],
)
def test_a_users_simlex_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "sl.csv").write_text(text, encoding="utf-8")
    assert read_simlex(tmp_path / "sl.csv", "table") == {frozenset({"čoln", "ladja"}): 7.5}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,b,75", "the score '75' is not a number from 0 to 10"),
        ("a,b,nan", "the score 'nan' is not a number"),
        ("a,,7", "word2 is empty"),
        ("a,b,7,5", "4 cells under 3 headings"),
    ],
)
def test_a_bad_simlex_row_is_named(tmp_path, row, cause):
    (tmp_path / "sl.csv").write_text(f"word1,word2,score\n{row}\n")
    with pytest.raises(LexSubConError, match=f"sl.csv, line 2: {cause}"):
        read_simlex(tmp_path / "sl.csv", "table")


def test_a_pair_that_simlex_lacks_gets_its_mean(tmp_path):
    pairs = as_table("en", read_cosimlex(RESOURCES / "sample/pairs.tsv")[:2])
    path = tmp_path / "own.csv"
    settings = {"file": {"path": str(path)}, "layout": "table", "language": "en"}
    path.write_text("word1,word2,score\nshore,bank,6\nx,y,2\n")
    assert list(
        run_stage("similarity_measures.simlex", tmp_path, {"pairs": pairs}, **settings)["score"]
    ) == [
        6,
        6,
        4,
        4,
    ]
    path.write_text("word1,word2,score\nx,y,2\n")
    with pytest.raises(LexSubConError, match="has none of the pairs"):
        run_stage("similarity_measures.simlex", tmp_path, {"pairs": pairs}, **settings)


@pytest.fixture
def vectors(tmp_path):
    return write_vectors(tmp_path)


def test_every_vector_format_gives_the_same_vectors(tmp_path, vectors):
    (tmp_path / "WORDS.BIN.gz").write_bytes(gzip.compress((tmp_path / "words.bin").read_bytes()))
    kinds = {"fasttext.bin": "fasttext", "words.vec": "fasttext", "WORDS.BIN.gz": "word2vec"}
    for name, kind in kinds.items():
        found = read_vectors(tmp_path / name, kind, ["bank", "riverbank"])
        assert found["bank"] == pytest.approx(vectors["bank"], abs=1e-6)
        assert ("riverbank" in found) == (name == "fasttext.bin")  # from its pieces


@pytest.mark.parametrize(
    ("name", "kind", "damage", "cause"),
    [
        ("words.vec", "fasttext", lambda data: data[:900], "text format, or is cut short"),
        ("words.vec", "word2vec", lambda data: b"<html>404</html>", "not a word2vec file"),
        ("words.vec", "word2vec", lambda data: b"", "not a word2vec file"),
        ("words.vec", "word2vec", lambda data: b"1 2\nbank nan 1\n", "'bank' is not all numbers"),
        ("words.vec", "word2vec", lambda data: b"1 2\nbreg 1 1\n", "none of the texts' words"),
        ("words.bin", "word2vec", lambda data: data[:900], "binary format, or is cut short"),
        ("fasttext.bin", "fasttext", lambda data: data[:40], "not a fasttext file"),
        ("fasttext.bin", "fasttext", lambda data: data[:900], "not a fasttext file"),
        ("fasttext.bin", "fasttext", lambda data: data[:5000], "not a fasttext file"),
        ("fasttext.bin", "word2vec", lambda data: data, "not a word2vec file"),
        ("words.bin", "fasttext", lambda data: data, "not a fasttext file"),
    ],
)
def test_a_broken_vector_file_is_named(tmp_path, vectors, name, kind, damage, cause):
    path = tmp_path / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(LexSubConError, match=f"{name}.*{cause}"):
        read_vectors(path, kind, ["bank"])


@pytest.mark.parametrize(
    ("which", "damage", "cause"),
    [
        (0, lambda data: b"<html>", "is not ELMo's options.json"),
        (0, lambda data: data.replace(b'"dim": 5', b'"dim": 7'), "does not fit"),
        (1, lambda data: data[:2000], "is not ELMo's weights.hdf5, or is cut short"),
    ],
)
def test_a_broken_elmo_file_is_named(tmp_path, which, damage, cause):
    paths = data_files.elmo_files(write_elmo(tmp_path / "elmo"))
    paths[which].write_bytes(damage(paths[which].read_bytes()))
    with pytest.raises(LexSubConError, match=cause):
        Elmo(*paths, "cpu")


def test_without_gensim_a_vector_file_says_why_it_cannot_be_read(tmp_path, vectors, monkeypatch):
    monkeypatch.setattr("lexsubcon.models.word_vectors.find_spec", lambda name: None)
    with pytest.raises(LexSubConError, match=r"no wheel for Python 3\.14"):
        data_files.check({"kind": "word2vec", "path": str(tmp_path / "words.vec")})
