"""Folders that are prepared once, and the word lists and trees that stand in for a library."""

import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import lemminflect
import lightgbm
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models
from wordfreq import top_n_list, zipf_frequency

from lexsubcon import LexSubConError, Substituter
from lexsubcon.cli.main import main
from lexsubcon.config import load_config
from lexsubcon.config.ranker import RankerFile
from lexsubcon.io.lookup import Lookup
from lexsubcon.io.prepared import CONTENTS, map_arrays, prepared, write_arrays
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.models.int8.vectors import Vectors
from lexsubcon.substitution.ranker.trees import Trees

WORDS = top_n_list("en", 300_000)


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "a b#?[c]")
    return tmp_path / "a b#?[c]"


@pytest.fixture
def writes(cache):
    return []


@pytest.fixture
def prepare(writes):
    def write(folder):
        writes.append(folder)
        time.sleep(0.05)
        (folder / "weights").write_text("sound")

    return lambda identity=1, **options: prepared("model", identity, write, **options)


def test_of_many_that_need_a_folder_one_makes_it(prepare, writes):
    with ThreadPoolExecutor(6) as threads:
        (folder,) = set(threads.map(prepare, [1] * 6))
    assert (len(writes), (folder / "weights").read_text()) == (1, "sound")
    assert prepare(2) != folder


@pytest.mark.parametrize("umask", [0o022, 0o007, 0o077])
def test_weights_may_be_read_by_whoever_the_umask_allows(cache, umask):
    before = os.umask(umask)
    try:
        folder = prepared("model", 1, lambda draft: save_file({"a": np.ones(2)}, draft / "weights"))
    finally:
        os.umask(before)
    assert (folder / "weights").stat().st_mode & 0o777 == 0o666 & ~umask


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: os.truncate(folder / "weights", 2),
        lambda folder: (folder / "weights").write_text("round"),
        lambda folder: (folder / "weights").unlink(),
        lambda folder: os.truncate(folder / CONTENTS, 9),
        lambda folder: (folder / CONTENTS).write_text('{"files": [1]}'),
    ],
)
def test_a_damaged_folder_is_made_again_with_a_warning(prepare, caplog, damage):
    damage(folder := prepare())
    assert (prepare() / "weights").read_text() == "sound"
    assert caplog.messages == [f"{folder} is damaged, so it is made again"]


def test_download_finds_damage_that_left_the_size_and_the_time(
    prepare, writes, monkeypatch, caplog
):
    weights, _ = prepare() / "weights", prepare(2)
    before = weights.stat()
    weights.write_text("round")
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    monkeypatch.setattr(Substituter, "load", lambda self: (prepare(), prepare(2)))
    assert main(["download", "--only=suggest"]) == 0
    assert (weights.read_text(), len(writes)) == ("sound", 3)
    assert f"{weights.parent} is damaged" in caplog.text


def test_files_that_a_copy_added_are_not_read(cache):
    folder = prepared("table", 1, lambda draft: write_arrays(draft / "n", {"x": np.arange(3)}))
    for name in ("._x.npy", "x (conflicted copy).npy"):
        (folder / "n" / name).write_bytes(b"\0\5\26\7")
    assert {name: list(each) for name, each in map_arrays(folder / "n").items()} == {"x": [0, 1, 2]}


def _fill_database(path):
    with closing(sqlite3.connect(path.with_name("entries"))) as database:
        database.executescript("PRAGMA max_page_count = 1; CREATE TABLE entries (key)")


@pytest.mark.parametrize(
    "write",
    [
        _fill_database,
        lambda path: write_arrays(path.parent, {"x": np.ones(100_000)}),
        lambda path: Tokenizer(models.BPE()).save(str(path)),
        lambda path: pl.DataFrame({"a": [1]}).write_parquet(path),
    ],
)
def test_a_full_disk_is_one_line_whichever_library_meets_it(cache, write):
    def on_full_disk(draft):
        (draft / "x.npy").symlink_to("/dev/full")
        write(draft / "x.npy")

    with pytest.raises(LexSubConError, match=r"cannot write .*table.*(No space left|disk is full)"):
        prepared("table", 1, on_full_disk)
    assert [path.suffix for path in (cache / "prepared").iterdir()] in ([], [".lock"])


def test_a_copied_cache_is_not_made_again(prepare, writes):
    (prepare() / "weights").touch()
    prepare()
    assert len(writes) == 1


def test_an_interrupted_preparation_leaves_nothing(cache, prepare, caplog):
    def fail(folder):
        (folder / "weights").write_text("so")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepared("model", 1, fail)
    assert not list(cache.rglob("weights"))
    assert ((prepare() / "weights").read_text(), caplog.messages) == ("sound", [])


def test_a_cache_that_is_read_only_is_read_and_not_written(cache, prepare, monkeypatch):
    folder = prepare()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert prepare() == folder
    assert (prepare(2) / "weights").exists()
    assert list(cache.rglob("weights")) == [folder / "weights"]


def test_what_was_prepared_from_a_deleted_model_is_deleted(prepare, tmp_path):
    (model := tmp_path / "model").mkdir()
    orphan, others = prepare(1, source=model), [prepare(2, source=tmp_path), prepare(3)]
    shutil.rmtree(model)
    prepare(4)
    assert [each.exists() for each in (orphan, *others)] == [False, True, True]


def test_a_lookup_gives_back_what_it_was_given(cache):
    entries = {"café": [1, {"a": None}], "CAFÉ": 0.1 + 0.2, "1": "one", "1.0": "", "'; --": []}
    lookup = Lookup("words", 1, lambda: entries.items())
    assert {key: lookup.get(key, "absent") for key in entries} == entries
    assert [lookup.get(key, "absent") for key in ("cafe", "\ud800")] == ["absent"] * 2


@given(
    st.lists(st.sampled_from([*WORDS[::97], "zzxqj"]), min_size=1, max_size=3),
    st.sampled_from(" -"),
    st.sampled_from([str, str.title, str.upper]),
)
def test_a_frequency_is_wordfreqs(words, space, case):
    text = case(space.join(words))
    assert zipf(text) == zipf_frequency(text, "en")


def test_the_dictionary_is_lemminflects():
    for word in [*WORDS[:20_000:7], "Running", "GEESE", "call off", ""]:
        for pos, universal in inflection.UNIVERSAL_POS.items():
            assert inflection.lemmas(word, pos) == lemminflect.getLemma(word, universal, False)
            for tag in inflection.TAGS[pos] if word != "be" else ():
                listed = lemminflect.getInflection(word, tag, inflect_oov=False)
                assert inflection.listed_forms(word, tag) == listed


@pytest.mark.parametrize("part", ["pruner", "scorer"])
def test_the_trees_give_lightgbms_own_results(part):
    text = getattr(RankerFile.read(load_config({}).ranker_file), part)
    booster, random = lightgbm.Booster(model_str=text), np.random.default_rng(0)
    splits = [
        (int(column), float(threshold))
        for tree in text.split("\nsplit_feature=")[1:]
        for lines in [tree.split("\n")]
        for column, threshold in zip(lines[0].split(), lines[2][10:].split(), strict=True)
    ]
    values = np.zeros((600, booster.num_feature()), np.float32)
    for column in {column for column, _ in splits}:  # on the thresholds, or missing
        near = [min(threshold, 1e30) for own, threshold in splits if own == column]
        values[:, column] = random.choice([each for each in near if abs(each) > 1e-30] or [1], 600)
    values[random.random(values.shape) < 0.1] = np.nan
    values[random.random(values.shape) < 0.1] = 0
    found = Trees(text).log_odds(pl.DataFrame(values, booster.feature_name(), orient="row"))
    np.testing.assert_array_equal(found, booster.predict(values, raw_score=True))


@given(st.integers(1, 40), st.integers(1, 800), st.integers(0, 99))
def test_a_product_in_bytes_is_close_and_the_same_among_any_rows(count, width, seed):
    rows = np.random.default_rng(seed).normal(size=(count + 1, width)).astype(np.float32)
    query, *_ = rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    vectors = Vectors.of(rows)
    np.testing.assert_allclose(vectors.dots(query), rows @ query, atol=0.01)
    assert vectors[[count]].dots(query) == vectors.dots(query)[count]
