import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.benchmark.datasets.predictions import format_answers, read_answers
from lexsubcon.benchmark.datasets.semeval import read_gold, read_sentences
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import line_reader
from lexsubcon.io.manifest import read_manifest

READERS = {
    "sentences": (read_sentences, "bright.a\t1\t1\ta bright boy\nbar.n.v\t2\t0\tbar the door\n"),
    "gold": (read_gold, "bright.a 1 :: clever 3;well lit 1;\ne commerce.J 2 :: trade 2;\n"),
    "oot": (lambda path: read_answers(path, "oot"), "a.n 1 ::: x;y z\nb.n 2 :::\n"),
    "ranked": (lambda path: read_answers(path, "ranked"), "RESULT\ta.n 1\tx -2\ty z 1e-3\n"),
}
SAVED_AS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n\t\t\n" + text.replace("\n", "\n \n;;\n"),
    "padded": lambda text: " " + text.replace("\n", "\t\t\n").replace(";", "; "),
    "no last line end": str.rstrip,
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("readers") / "file.txt"

    def save(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return path

    return save


def test_clean_files(saved):
    found = {name: read(saved(text)) for name, (read, text) in READERS.items()}
    spans = [(s.lemma, s.pos, s.text[s.start : s.end]) for s in found["sentences"].values()]
    assert spans == [("bright", "a", "bright"), ("bar", "v", "bar")]
    assert found["gold"] == {"1": [("clever", 3), ("well lit", 1)], "2": [("trade", 2)]}
    assert found["oot"] == {"1": ["x", "y z"], "2": []}
    assert found["ranked"] == {"1": ["y z", "x"]}


@pytest.mark.parametrize("style", SAVED_AS)
@pytest.mark.parametrize("reader", READERS)
def test_files_as_people_save_them(saved, reader, style):
    read, text = READERS[reader]
    assert read(saved(SAVED_AS[style](text))) == read(saved(text))


@pytest.mark.parametrize(
    ("reader", "row", "cause"),
    [
        ("sentences", "bright.a 3 1 a bright boy", "expected 4 tab-separated fields"),
        ("sentences", "bright\t3\t1\ta bright boy", "not a lemma with a part of speech"),
        ("sentences", "bright.a\t3\t3\ta bright boy", "not a number from 0 to 2"),
        ("sentences", "bright.a\t3\t-1\ta bright boy", "not a number from 0 to 2"),
        ("sentences", "bright.a\t1\t1\ta bright boy", "id 1 is used twice"),
        ("gold", "My results", "expected 'lemma.pos id ::"),
        ("gold", "bright.a 3 :: clever;", "not a substitute and a count"),
        ("oot", "a.n 3 :: x", "expected 'lemma.pos id :::"),
        ("ranked", "RESULT\ta.n 3\tx nan", "not a word and a score"),
        ("ranked", "RESULT a.n 3 x 1", "between tabs"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(saved, reader, row, cause):
    read, text = READERS[reader]
    number = text.count("\n") + 2
    with pytest.raises(LexSubConError, match=rf"file\.txt, line {number}: .*{cause}"):
        read(saved(f"{text}\n{row}\n"))


def test_a_space_after_a_word_is_kept_as_the_official_scorers_keep_it(saved, caplog):
    assert read_gold(saved("a.n 1 :: x 2 ;x  1; ")) == {"1": [("x", 2), ("x ", 1)]}
    assert read_answers(saved("a.n 1 ::: x;x "), "oot") == {"1": ["x", "x "]}
    assert read_answers(saved("RESULT\ta.n 1\tx 2 \tx  1"), "ranked") == {"1": ["x", "x "]}
    assert caplog.text.count("line 1 (1 in all): an answer ends in a space") == 2


@pytest.mark.parametrize("reader", READERS)
def test_unreadable_files(saved, reader, tmp_path, monkeypatch):
    read, text = READERS[reader]
    with pytest.raises(LexSubConError, match="save the file as UTF-8"):
        read(saved(text, "utf-16"))
    with pytest.raises(LexSubConError, match="no rows"):
        read(saved("\n"))
    with pytest.raises(LexSubConError, match="absent: No such file"):
        read(tmp_path / "absent")
    monkeypatch.setattr(line_reader, "MAX_FILE_MEGABYTES", 0)
    with pytest.raises(LexSubConError, match="larger than the limit"):
        read(saved(text))


tokens = st.text("ab.é東\x85\xa0", min_size=1, max_size=4)
phrases = st.from_regex(r"[a-c'-]{1,4}( [a-c0-9]{1,3})?", fullmatch=True)


@given(st.lists(tokens, min_size=1, max_size=8), st.data())
def test_the_span_is_the_indexed_token(saved, words, data):
    index = data.draw(st.integers(0, len(words) - 1))
    sentence = read_sentences(saved(f"x.n\t1\t{index}\t{' '.join(words)}"))["1"]
    assert sentence.text[sentence.start : sentence.end] == words[index]
    assert sentence.text[: sentence.start].count(" ") == index


@given(
    st.lists(st.lists(phrases, max_size=4), min_size=1, max_size=4),
    st.sampled_from(["best", "oot"]),
)
def test_written_answers_read_back(saved, rows, kind):
    answers = {str(number): row for number, row in enumerate(rows)}
    text = format_answers((("x.n", number, row) for number, row in answers.items()), kind)
    assert read_answers(saved(text), kind) == answers


@pytest.mark.parametrize("split", ["trial", "test"])
def test_the_sample_is_as_its_manifest_says(split):
    declared = read_manifest().datasets["sample"].splits[split]
    rows = read_split(declared, "utf-8")
    assert len(rows) == declared.items
    assert all(row["text"][row["start"]] == row["lemma"][0] for row in rows)


def test_a_semicolon_as_a_substitute_is_skipped(saved):
    assert read_gold(saved("dais.N 1 :: podium 2;; 1;")) == {"1": [("podium", 2)]}
