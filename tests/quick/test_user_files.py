"""Users' files lose nothing: not to a save, a mistaken output, or a format's own spelling."""

import csv
import io
import json
import os
import stat
import subprocess
import sys
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from lexsubcon import LexSubConError, Substitute, Suggestion
from lexsubcon.cli.main import main
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.files import sha256
from lexsubcon.io.user_tables import json_array
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.writing import write_records
from lexsubcon.substitution.wording.answer_files import write_answers

TABLE = "text,label\nAn *awful* film.,bad\n"
SPITE = Substitute("Spite", "spite", 1, 0.1, "Spite the rain", {})
POOR = Suggestion("Despite the rain", 0, 7, "despite", "n", [SPITE], "it is a function word")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(TABLE)


def cells(path):
    return [row.cells for row in open_rows(Path(path)).rows()]


def copy(source, output, kind=None):
    file = open_rows(Path(source))
    records = (row.cells for row in file.rows())
    write_records(records, file, pa.schema([]), UserFile.at(Path(output), kind))
    return output


def shell(line):
    command = f"{sys.executable} -c 'import lexsubcon.cli.main as m; exit(m.program())'"
    line = line.replace("lexsubcon", command)
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True)


@pytest.mark.parametrize("name", ["b.csv", "b.json", "b.jsonl.gz", "b.parquet", "b.xlsx"])
def test_an_input_that_is_saved_again_gives_what_was_first_read(name):
    path = Path(copy("a.csv", name))
    file, checksum = open_rows(path), sha256(path)
    path.write_bytes(b"text\nanother\n")
    assert ([row.cells for row in file.rows()], file.sha256) == (cells("a.csv"), checksum)


def test_an_input_that_is_saved_during_its_first_reading_is_refused():
    class Interrupted(io.FileIO):
        def read(self, size):
            block = super().read(size)
            Path("a.csv").write_text("text\nb\n")
            return block

    with (
        patch.object(UserFile, "open", lambda file: Interrupted(file.path)),
        pytest.raises(LexSubConError, match="was saved while it was being read"),
    ):
        cells("a.csv")


def test_passes_over_an_input_may_overlap():
    Path("b.txt").write_text("".join(f"{number}\n" for number in range(9000)))
    file = open_rows(Path("b.txt"))
    assert [a for a, b in zip(file.rows(), file.rows(), strict=True) if a == b] == list(file.rows())


@pytest.mark.parametrize(
    "line",
    [
        "lexsubcon augment --input a.csv --output absent/../a.csv",
        "lexsubcon augment --input - --format csv --output a.csv < a.csv",
        "lexsubcon suggest --input a.csv --output - >> a.csv",
        "lexsubcon suggest --input <(cat a.csv) --format csv --output a.csv",
        "lexsubcon augment --input b.csv --protect-file a.csv --output ./a.csv",
        "lexsubcon suggest --input b.csv --block-file a.csv --output absent/../a.csv",
    ],
)
def test_an_output_that_is_also_read_is_refused(line):
    Path("b.csv").write_text("text\nb\n")
    done = shell(line)
    (message,) = done.stderr.splitlines()
    assert "name another output" in message
    assert (done.returncode, Path("a.csv").read_text()) == (1, TABLE)


@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("name", ["b.csv", "b.parquet"])
def test_an_output_keeps_its_mode_but_not_its_time(name, mode):
    Path(name).touch()
    Path(name).chmod(mode)
    os.utime(name, (1, 1))
    state = Path(copy("a.csv", name)).stat()
    assert (stat.S_IMODE(state.st_mode), state.st_mtime > 1) == (mode, True)


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "parquet", "xlsx"])
@pytest.mark.parametrize("streaming", [False, True])
def test_a_fifo_is_written_to_and_read_from(kind, streaming):
    os.mkfifo("fifo")
    with ThreadPoolExecutor() as pool:
        written = pool.submit(copy, "a.csv", "fifo", kind)
        rows = list(open_rows(UserFile.at(Path("fifo"), kind), streaming=streaming).rows())
        written.result()
    assert ([row.cells for row in rows], Path("fifo").is_fifo()) == (cells("a.csv"), True)


def test_a_descriptor_that_leads_to_a_file_is_added_to():
    with Path("log").open("a") as log:
        print("earlier", file=log, flush=True)
        copy("a.csv", f"/dev/fd/{log.fileno()}", "csv")
    assert Path("log").read_text() == f"earlier\n{TABLE}"


def test_a_fifo_without_a_format_asks_for_one(capsys):
    os.mkfifo("fifo")
    assert main(["suggest", "--input", "fifo"]) == 1
    assert "a pipe needs --format" in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").is_char_device(), reason="needs Linux's full device")
@pytest.mark.parametrize("arguments", ["run --help", "evaluate --gold gold --best best"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_gets_one_line(arguments, unbuffered):
    Path("gold").write_text("bright.a 1 :: clever 3;\n")
    Path("best").write_text("bright.a 1 :: clever\n")
    done = shell(f"PYTHONUNBUFFERED={unbuffered} lexsubcon {arguments} > /dev/full")
    (message,) = done.stderr.splitlines()
    assert (done.returncode, "No space left on device" in message) == (1, True)


@pytest.mark.parametrize("rows_per_group", [700, None])
def test_categories_keep_their_order_and_codes(rows_per_group):
    level = pd.Categorical(["hi", None, "lo"] * 900, ["lo", "mid", "hi"], ordered=True)
    frame = pd.DataFrame({"text": "a", "level": level, "kind": level.as_unordered()})
    frame.to_parquet("a.parquet", row_group_size=rows_per_group)
    pd.testing.assert_frame_equal(pd.read_parquet(copy("a.parquet", "b.parquet")), frame)
    assert pq.read_table("b.parquet").schema.types == pq.read_table("a.parquet").schema.types


def test_an_enum_of_polars_is_kept():
    frame = pl.DataFrame({"text": "a", "level": ["hi", "lo"]})
    frame = frame.cast({"level": pl.Enum(["lo", "mid", "hi"])})
    frame.write_parquet("a.parquet")
    written = pl.read_parquet(copy("a.parquet", "b.parquet"))
    assert (written.schema, written.rows()) == (frame.schema, frame.rows())


def test_a_categorical_text_has_room_for_its_variants():
    pd.DataFrame({"text": pd.Categorical(["a"])}).to_parquet("a.parquet")
    variants = [{"text": f"a {number}"} for number in range(3000)]
    source = open_rows(Path("a.parquet"))
    write_records(variants, source, pa.schema([]), UserFile.at(Path("b.parquet")))
    assert pd.read_parquet("b.parquet").to_dict("records") == variants


def workbook(row, strings="", settings=""):
    """With the XML of its second row, its shared strings and its calculation as Excel has them."""
    book = openpyxl.Workbook()
    book.active.append(["text", "label"])
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile("a.xlsx", "w") as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>'
        listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/>'
        for name, part in parts.items():
            part = part.replace("</Types>", f"{listed}</Types>")
            part = part.replace("</sheetData>", f'<row r="2">{row}</row></sheetData>')
            new.writestr(name, part.replace('fullCalcOnLoad="1"', settings))
    return "a.xlsx"


def test_a_workbooks_spelling_of_signs_is_read():
    strings = "<si><t>a_x000D_\nb _x005F_x000D_ _xD83D__xDE00_</t></si>"
    path = workbook('<c r="A2" t="s"><v>0</v></c>', strings)
    assert cells(path)[0]["text"] == "a\r\nb _x000D_ 😀"


def test_any_text_comes_back_from_a_workbook():
    texts = ["a\r\nb\rc\n", "_x000D_ _x005F_ _x0041\x0b", "a\x00\x1b\uffff", " =1 "]
    Path("a.json").write_text(json.dumps(texts))
    assert [row["text"] for row in cells(copy("a.json", "b.xlsx"))] == texts
    assert pd.read_excel("b.xlsx")["text"][0] == texts[0]


@pytest.mark.parametrize(
    ("kind", "stored", "settings", "label"),
    [
        ("n", "", "", LexSubConError),
        ("n", "0", 'fullCalcOnLoad="1"', LexSubConError),
        ("n", "0", "", 0),
        ("str", "", "", None),
        ("str", "good", "", "good"),
    ],
)
def test_a_formula_gives_its_stored_value_or_names_its_cell(kind, stored, settings, label):
    row = f'<c r="A2"><v>1</v></c><c r="B2" t="{kind}"><f>C2</f><v>{stored}</v></c>'
    if label is LexSubConError:
        with pytest.raises(LexSubConError, match="cell B2: the formula has no stored value"):
            cells(workbook(row, settings=settings))
    else:
        assert cells(workbook(row, settings=settings))[0]["label"] == label


def test_only_a_cell_that_could_run_is_guarded():
    harmless = ["@united the food was awful", "-ve", "+1", "- so late (again)", "@a sad :(", "a|b"]
    running = ["=1", "\t=A1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0", '+HYPERLINK ("a")', "-1\n+F(2)"]
    assert list(map(for_spreadsheet, harmless)) == harmless
    assert list(map(for_spreadsheet, running)) == [f"'{cell}" for cell in running]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "parquet", "json", "jsonl"])
@pytest.mark.parametrize("own", ["label", "target_warning"])
def test_every_format_has_a_targets_warning_and_rewrites_nothing(kind, own):
    Path("a.csv").write_text(f"text,{own}\na,mine\nb,mine\n")
    file, found = open_rows(Path("a.csv")), [POOR, replace(POOR, target_warning=None)]
    write_answers(zip(file.rows(), found, strict=True), file, UserFile.at(Path(f"b.{kind}")))
    poor, good = open_rows(Path(f"b.{kind}")).rows()
    column = "target_warning" + "_" * (own == "target_warning")
    assert (poor.get(column), good.get(column)) == (POOR.target_warning, None)
    assert (poor.get(own), poor.get("rewritten")) == ("mine", None)
    assert good.get("rewritten") == (SPITE.text if kind in ("csv", "tsv", "xlsx") else None)


def test_open_quotes_on_every_row_are_read_in_linear_work():
    Path("b.csv").write_text("text,note\n" + 'a pipe of 5","see note\n' * 300)
    file, reader, parsed = open_rows(Path("b.csv")), csv.reader, []

    def counting(lines, **options):
        return reader((parsed.append(line) or line for line in lines), **options)

    with patch.object(csv, "reader", counting):
        assert ["not closed" in row.problem for row in file.rows()] == [True] * 300
    assert len(parsed) <= 2 * 300


def test_a_cell_of_several_lines_survives_an_open_quote_above_it():
    Path("b.csv").write_text('id,text\n1,"open\n2,ok\n3,"two\nlines"\n')
    assert [row["text"] for row in cells("b.csv")] == ['"open', "ok", "two\nlines"]


VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text('a"\\],é\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a}"), inner, max_size=3),
    max_leaves=5,
)


@given(items=st.lists(VALUES), block=st.integers(1, 9), indent=st.sampled_from([None, 2]))
def test_an_array_has_the_same_items_wherever_its_blocks_end(items, block, indent):
    with patch.object(json_array, "BLOCK_CHARACTERS", block):
        found = json_array.array_items(io.StringIO(json.dumps(items, indent=indent)))
        assert list(map(json.loads, found)) == items


@pytest.mark.parametrize("end", ['"b" "c"]', '"b",]', '"b"', '{"text": "b', '"b"] []', "[" * 9999])
def test_a_broken_array_names_its_line(end):
    Path("a.json").write_text("[\n" + f'"{"a" * 99}",\n' * 1000 + end)
    with pytest.raises(LexSubConError, match=r"a\.json: not JSON: .*\(line 1002\)"):
        cells("a.json")


def test_an_array_is_never_held_whole():
    Path("a.json").write_text(json.dumps([{"text": "a" * 5000}] * 4000))
    tracemalloc.start()
    try:
        assert open_rows(Path("a.json")).count == 4000
        assert tracemalloc.get_traced_memory()[1] < Path("a.json").stat().st_size / 4
    finally:
        tracemalloc.stop()
