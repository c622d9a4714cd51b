"""Another system's table: its reader, and the two stages that use it."""

import json

import polars as pl
import pytest

from lexsubcon.benchmark.datasets.outside import read_outside
from lexsubcon.core.errors import LexSubConError
from support.stages import run_stage

CLEAN = "instance,candidate,score\n1,clever,0.5\n1,well lit,-2\n2,vivid,1e-3\n"
ROWS = [("1", "clever", 0.5), ("1", "well lit", -2.0), ("2", "vivid", 0.001)]
CANDIDATES = pl.DataFrame({"instance": list("1112"), "candidate": ["clever", "well lit", "a", "b"]})
INSTANCES = pl.DataFrame({"instance": ["2", "3", "1"]})


@pytest.fixture
def saved(tmp_path):
    def save(text, name="scores.csv"):
        (tmp_path / name).write_text(text, newline="")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0.5", "0,5"),
        CLEAN.replace("\n1,", "\n1.0,"),
        "\ufeffMy scores\r\n\r\n" + CLEAN.replace("\n", "\r\n,,\r\n"),
        CLEAN + "1, clever ,0.5\n",
    ],
)
def test_tables_as_people_save_them(saved, text):
    assert read_outside(saved(text), scored=True).rows() == ROWS


def test_a_plain_decimal_comma_settles_the_doubtful_ones(saved):
    text = "instance;candidate;score\n1;able;1,250\n1;apt;0,125\n"
    assert read_outside(saved(text), scored=True)["score"].to_list() == [1.25, 0.125]


def test_parquet_and_json_lines_with_numbers_for_ids(saved, tmp_path):
    table = pl.read_csv(saved(CLEAN))
    table.write_parquet(tmp_path / "scores.parquet")
    saved("".join(json.dumps(row) + "\n" for row in table.to_dicts()), "scores.jsonl")
    for name in ("scores.parquet", "scores.jsonl"):
        assert read_outside(tmp_path / name, scored=True).rows() == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "1,clever,0.6\n", "line 5: a second score for 'clever'"),
        (CLEAN + "3,able,nan\n", "line 5: the score 'nan' is not a finite number"),
        (CLEAN + "3,able,\n", "line 5: the score '' is not"),
        (CLEAN + '3,able,"1,250"\n', "line 5: the comma in '1,250' may mark decimals or thousands"),
        (CLEAN + ",able,1\n", "line 5: the instance is empty"),
        (CLEAN + "3,able;apt,1\n", "line 5: a candidate has a semicolon"),
        (CLEAN.replace("score", "value"), "score"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(saved, text, cause):
    with pytest.raises(LexSubConError, match=rf"scores\.csv.*{cause}"):
        read_outside(saved(text), scored=True)


def test_a_candidate_without_a_score_is_an_error_or_takes_its_items_lowest(saved, tmp_path):
    def scores(text, missing):
        inputs = {"outside": saved(text), "candidates": CANDIDATES}
        params = {"name": "mine", "if_missing": missing}
        return run_stage("outside.outside_feature", tmp_path, inputs, **params)["score"]

    with pytest.raises(LexSubConError, match="no score for 2 of the 4 candidates, such as 'a'"):
        scores(CLEAN, "error")
    assert scores(CLEAN, "lowest").to_list() == [0.5, -2, -2, 0.001]
    with pytest.raises(LexSubConError, match="none of the candidates"):
        scores("instance,candidate,score\n9,a,1\n", "lowest")


def test_a_word_that_skipped_pruning_needs_a_score_too(saved, tmp_path):
    candidates = CANDIDATES.with_columns(kept=pl.Series([True, True, False, False]), given=False)
    inputs = {"outside": saved(CLEAN), "candidates": candidates}
    with pytest.raises(LexSubConError, match="no score for 2 of the 4"):
        run_stage("outside.outside_feature", tmp_path, inputs, name="a", if_missing="error")


def test_outside_candidates_join_ours_or_replace_them(saved, tmp_path, caplog):
    def offer(instances, keep_own):
        inputs = {"outside": saved(CLEAN), "instances": instances}
        return run_stage("outside.outside_candidates", tmp_path, inputs, keep_own=keep_own)

    assert offer(INSTANCES, True)["offered"].to_list() == [["vivid"], [], ["clever", "well lit"]]
    assert "lacks 1 of the 3 instances, such as 3" in caplog.text
    assert offer(INSTANCES[:1], False)["given"].to_list() == [["vivid"]]
    with pytest.raises(LexSubConError, match="lacks 1 of the 3 instances"):
        offer(INSTANCES, False)
