"""Users' files in and out, without the models."""

import csv
import gzip
import io
import json
import random
import sys
from dataclasses import replace
from datetime import date

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon import LexSubConError, Query, Substitute, Suggestion
from lexsubcon.benchmark.datasets.own_table import read_table
from lexsubcon.io.user_tables.cells import nested
from lexsubcon.io.user_tables.formats import PIPE, UserFile
from lexsubcon.io.user_tables.problems import Problems
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.substitution.wording.answer_files import write_answers

CLEAN = [("007", "A *big*, café dog"), ("8", "It is *hot*")]
RECORDS = [{"id": name, "text": text} for name, text in CLEAN]
LINES = "\n".join(map(json.dumps, RECORDS))
FOUND = Suggestion(
    "a big", 2, 5, "big", "a", [Substitute("odd", "odd", 1, 0.5, "an odd", {"f": 1})]
)
CELL = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def rows_of(folder, name, content):
    return list(open_rows(saved(folder, name, content)).rows())


def converted(source, name):
    file = open_rows(source)
    write_answers(((row, FOUND) for row in file.rows()), file, UserFile.at(source.with_name(name)))
    return source.with_name(name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n007,"A *big*, café dog"\n8,It is *hot*'),
        ("a.CSV", '\ufeff"ID","Text"\r\n"007","A *big*, café dog"\r\n"8","It is *hot*"\r\n'),
        ("a.csv", "sep=;\rid;text\r007;A *big*, café dog\r8;It is *hot*\r"),
        ("a.csv", 'My texts,,\n,,\nid,text,\n007,"A *big*, café dog",\n,,\n\n8,It is *hot*,\n'),
        ("a.csv", 'id, text\n007, "A *big*, café dog"\n8, It is *hot*\n'),
        ("a.csv", "id\tTEXT \n007\tA *big*, café dog\n8\tIt is *hot*\n"),
        ("a.tsv", "text|id\nA *big*, café dog|007\nIt is *hot*|8\n"),
        ("a.txt", "id\ttext\n007\tA *big*, café dog\n8\tIt is *hot*\n"),
        ("a.tsv", 'id\ttext\r\n007\t"A *big*, café dog"\r\n8\tIt is *hot*\r\n'),
        ("a.tsv", '"id"\t"text"\n"007"\t"A *big*, café dog"\n"8"\t"It is *hot*"\n'),
        ("a.csv", 'Texts, May\nid,text\n007,"A *big*, café dog"\n8,It is *hot*'),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", LINES),
        ("a.NDJSON", LINES),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        (
            "a.csv.gz",
            gzip.compress("id;text\n007;A *big*, café dog\n8;It is *hot*".encode(), mtime=0),
        ),
        (
            "a.jsonl",
            '\ufeff{"id": "007", "Text": "A *big*, caf\\u00e9 dog"}\r\n\r\n'
            '{"text": "It is *hot*", "id": "8"}',
        ),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, name, content):
    assert [(row.get("id"), row.get("text")) for row in rows_of(tmp_path, name, content)] == CLEAN


@given(st.lists(st.tuples(CELL, CELL.filter(str.strip)), min_size=1), st.sampled_from(",;\t"))
def test_any_cells_come_back_as_a_spreadsheet_saved_them(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *cells])
    assert [tuple(row.cells.values()) for row in open_rows(path).rows()] == cells


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv"])
def test_a_lone_column_keeps_its_commas_and_quotes(tmp_path, name):
    texts = ['"Oh," she *said*; twice', "one, *two*"]
    content = "\n".join(texts if name == "a.txt" else ["text", *texts])
    assert [row.get("text") for row in rows_of(tmp_path, name, content)] == texts


def test_a_long_quoted_cell_is_one_cell(tmp_path):
    note = "a, b\n" * 50_000
    (row,) = rows_of(tmp_path, "a.csv", f'text,note\nok,"{note}"')
    assert row.cells == {"text": "ok", "note": note}


def test_cells_make_a_query(tmp_path):
    content = 'text,Start,end,pos,lemma,candidates\na big dog,2.0, 5 ,,NA,"odd, call off;"'
    (row,) = rows_of(tmp_path, "a.csv", content)
    assert row.query({"pos": "a"}) == Query(
        "a big dog", start=2, end=5, pos="a", candidates="odd, call off;"
    )


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.csv", b'id,text\n1,"open\n2,ok\n3,ok\n', "quote is not closed"),
        ("a.csv", b"id,text\n1,one, two\n2,ok\n3,ok\n", "3 cells under 2 headings"),
        ("a.csv", b"id,text\n1,caf\xe9\n2,ok\n3,ok\n", "not UTF-8"),
        ("a.txt", b"\ncaf\xe9\nok\nok\n", "not UTF-8"),
        ("a.jsonl", b'\n{"text": \n"ok"\n{"text": "ok"}\n', "not JSON"),
        ("a.jsonl", b'\n[1]\n"ok"\n"ok"\n', "expected one object"),
    ],
)
def test_a_bad_row_has_its_line_and_the_rest_are_kept(tmp_path, name, content, problem):
    bad, *rest = rows_of(tmp_path, name, content)
    assert bad.place == "line 2"
    assert problem in bad.problem
    assert [(row.place, row.get("text"), row.problem) for row in rest] == [
        ("line 3", "ok", None),
        ("line 4", "ok", None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "sentence\nA *b*", "no column is named text"),
        ("a.csv", "text,Text\na,b", "two columns are named 'text'"),
        ("a.csv", "text\n\n", "has no rows"),
        ("a.csv", "text\na".encode("utf-16"), "line 1: not UTF-8"),
        ("a.txt", "", "has no rows"),
        ("a.txt", lambda: "a" * 10_000_001, "line 1: longer than the limit"),
        ("a.jsonl", '{"sentence": "a"}', "no column named text"),
        ("a.parquet", "text", "not a Parquet file"),
        ("a.docx", "text", "must end in one of"),
        ("a.xlsx", "text", "not an Excel workbook"),
        ("a.json", '[{"text": "a"},', "not JSON"),
        ("a.csv.gz", "text\na", "Not a gzipped file"),
        ("a.csv.gz", gzip.compress(b"text\na\n" * 99, mtime=0)[:-12], "cut short"),
        (
            "a.csv",
            "id,sentence,kind\n1,A b,news\n2,C d,text\n3,E f,news",
            "only id, sentence, kind",
        ),
        ("a.tsv", 'text\tlabel\n"a\nb"\tx\nsay "c"\ty', "line 2: can't tell whether"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(LexSubConError, match=message):
        rows_of(tmp_path, name, content() if callable(content) else content)


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_a_spreadsheet_gets_cells_as_typed_and_no_formula(tmp_path, name, separator):
    source = saved(tmp_path, "a.csv", "=id,text,n,m,k\n007,=SUM(A1) *b*,-1.50,-2+N(A1), @x\n")
    added = ["substitutes", "confidences", "rewritten", "error", "target_warning"]
    with converted(source, name).open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=separator)) == [
            ["'=id", "text", "n", "m", "k", *added],
            ["007", "'=SUM(A1) *b*", "-1.50", "'-2+N(A1)", " @x", "odd", "0.500", "an odd", "", ""],
        ]


def test_typed_columns_keep_their_types(tmp_path):
    columns = {"text": ["a *big*"], "id": ["007"], "day": [date(2020, 1, 2)], "tags": [[1, 2]]}
    table = pa.table({**columns, "n": pa.array([3], pa.int8()), "x": [float("inf")]})
    pq.write_table(table, tmp_path / "a.parquet")
    written = pq.read_table(converted(tmp_path / "a.parquet", "b.parquet"))
    assert written.select(table.column_names).equals(table)
    assert written["substitutes"].to_pylist()[0][0]["word"] == "odd"
    assert json.loads(written.schema.metadata[b"lexsubcon"])["format_version"] == 1
    line = json.loads(converted(tmp_path / "a.parquet", "b.jsonl").read_text())
    others = {"id": "007", "day": "2020-01-02", "tags": [1, 2], "n": 3, "x": None}
    assert line == FOUND.to_dict() | others

    lines = '{"text": "a", "n": 1, "mixed": 1}\n{"text": "b", "mixed": [true], "late": 0.5}'
    written = pq.read_table(converted(saved(tmp_path, "c.jsonl", lines), "c.parquet"))
    assert written.select(["n", "mixed", "late"]).to_pydict() == {
        "n": [1, None],
        "mixed": ["1", "[true]"],
        "late": [None, 0.5],
    }


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet", "out.txt"])
def test_a_failure_leaves_the_earlier_output(tmp_path, name):
    source, output = open_rows(saved(tmp_path, "a.txt", "a")), saved(tmp_path, name, "earlier")

    def answers():
        yield next(source.rows()), FOUND
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_answers(answers(), source, UserFile.at(output))
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"a.txt": "a", name: "earlier"}


def test_the_input_and_its_columns_are_never_overwritten(tmp_path):
    source = saved(tmp_path, "a.csv", "text\na")
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(LexSubConError, match="is the input too"):
        converted(source, "link.csv")
    with pytest.raises(LexSubConError, match="has a column named error"):
        converted(saved(tmp_path, "b.csv", "text,error\na,b"), "c.csv")


def test_a_datasets_table_has_gold_answers_or_names_its_bad_rows(tmp_path):
    content = "text;Gold\n*a*;Clever 3, smart, call off 2\n*b*;\n"
    entries = read_table(saved(tmp_path, "a.csv", content))
    assert {name: entry.gold for name, entry in entries.items()} == {
        "2": {"clever": 3, "smart": 1, "call off": 2},
        "3": None,
    }
    with pytest.raises(LexSubConError, match=r"b\.csv, line 4: no target.*; line 5: 2 words"):
        read_table(saved(tmp_path, "b.csv", content + "c;\n*d* *e*;"))


def test_a_tsv_with_bare_quotes_keeps_every_row_and_one_from_pandas_reads_too(tmp_path):
    draw = random.Random(0)
    starts, ends = ['"', "", "", 'He said "', '"No," '], ['"', "", "", '" then.']
    for _ in range(150):
        texts = [f"{draw.choice(starts)}a b{draw.choice(ends)}" for _ in range(draw.randint(1, 5))]
        rows = [{"text": text, "label": str(number)} for number, text in enumerate(texts)]
        typed = "text\tlabel\n" + "".join("{text}\t{label}\n".format(**row) for row in rows)
        assert [row.cells for row in rows_of(tmp_path, "a.tsv", typed)] == rows, typed
        rows[0]["text"] += draw.choice(["", "\nmore", "\tmore"])
        quoted = pd.DataFrame(rows).to_csv(sep="\t", index=False)
        assert [row.cells for row in rows_of(tmp_path, "a.tsv", quoted)] == rows, quoted


def test_quotes_that_can_be_read_in_two_ways_are_pointed_out(tmp_path, caplog):
    rows = rows_of(tmp_path, "a.tsv", 'text\tlabel\n"Go on.\ta\nStop."\tb\n')
    assert [row.get("text") for row in rows] == ['"Go on.', 'Stop."']
    assert "line 2: the double quotes can be read in two ways" in caplog.text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_and_never_guessed(tmp_path, encoding):
    path = saved(tmp_path, "a.txt", "id\ttext\n007\tA *big*, café dog\n".encode(encoding))
    (row,) = open_rows(replace(UserFile.at(path), encoding=encoding)).rows()
    assert (row.get("id"), row.get("text")) == CLEAN[0]
    if encoding == "utf-16":
        with pytest.raises(LexSubConError, match="--encoding utf-16"):
            open_rows(path)
    else:
        assert "--encoding cp1252" in next(open_rows(path).rows()).problem
        assert "caf\\xe9 dog" in converted(path, "out.csv").read_text()
    with pytest.raises(LexSubConError, match="'latin-99' is no text encoding"):
        open_rows(replace(UserFile.at(path), encoding="latin-99"))


def test_a_workbook_keeps_its_types_and_gets_no_formula(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["My texts"],
        [],
        ["id", "Text", "n"],
        ["007", "a *big*", 3],
        [],
        ["=1", "b", None],
    ):
        book.active.append(row)
    book.active["A6"].data_type = "s"
    book.save(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(converted(tmp_path / "a.xlsx", "b.xlsx")).active
    rows = [
        ("id", "Text", "n", "substitutes"),
        ("007", "a *big*", 3, "odd"),
        ("=1", "b", None, "odd"),
    ]
    assert [row[:4] for row in sheet.values] == rows
    assert sheet["A3"].data_type == "s"


@pytest.mark.parametrize("name", ["b.json", "b.jsonl.gz", "b.csv.gz", "b.tsv", "b.xlsx"])
def test_each_output_reads_again(tmp_path, name):
    rows = open_rows(converted(saved(tmp_path, "a.jsonl", LINES), name)).rows()
    assert [(row.get("id"), "odd" in str(row.get("substitutes"))) for row in rows] == [
        ("007", True),
        ("8", True),
    ]


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize(
    ("kind", "content"),
    [("jsonl", LINES), ("csv", pd.DataFrame(RECORDS).to_csv()), ("json", json.dumps(RECORDS))],
)
def test_a_pipe_reads_like_a_file(monkeypatch, streaming, kind, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    rows = open_rows(UserFile.at(PIPE, kind), streaming=streaming).rows()
    assert [(row.get("id"), row.get("text")) for row in rows] == CLEAN


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("['It' 'was' \"n't\"\n 'fine']", ["It", "was", "n't", "fine"]),
        ("[ 0  0 15 -1]", [0, 0, 15, -1]),
        ("[(23, 28, 'A B')]", [[23, 28, "A B"]]),
        ("[{'a': 1}\n {'a': 2}]", [{"a": 1}, {"a": 2}]),
        (
            "{'text': array(['a'], dtype=object), 'n': array([3], dtype=int32)}",
            {"text": ["a"], "n": [3]},
        ),
        ("[image] of 2", "[image] of 2"),
    ],
)
def test_lists_as_pandas_and_numpy_write_them(cell, value):
    assert nested(cell) == value


@pytest.mark.parametrize(
    "cell", ["['bad', 'terrible']", '["bad", "terrible"]', "['bad' 'terrible']"]
)
def test_a_list_of_candidates_in_a_cell_is_its_words(tmp_path, cell):
    content = pd.DataFrame({"text": ["An *awful* film."], "candidates": [cell]}).to_csv(index=False)
    (row,) = rows_of(tmp_path, "a.csv", content)
    assert row.query().candidates == ["bad", "terrible"]


def test_a_mistake_on_every_row_is_said_once():
    problems = Problems()
    for number in range(1, 1001):
        problems.add(f"line {number}", f"the tag '{number}x' is not O" if number > 1 else "no text")
    assert problems.described() == [
        "line 1: no text",
        "line 2: the tag '2x' is not O (999 rows have this mistake)",
    ]
