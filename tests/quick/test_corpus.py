"""The corpus is well formed, repeats nothing, and shares no sentence with a benchmark."""

import gzip
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.substitution.one_pass.corpus import HELD_OUT, parse_lesson, plain, read_corpus

FILES = sorted((RESOURCES / "corpus").glob("*/*.txt"))
SHARED_WORDS = 10  # in a row; shorter runs are everyday phrases
NOT_TEXT = (".hdf5", ".zip", ".md")
WORDS = st.text("abcdé-", min_size=1, max_size=6)


def words_of(text):
    return tuple(re.findall(r"[^\W_]+", text.lower()))


def runs_of(words):
    return {words[at : at + SHARED_WORDS] for at in range(len(words) - SHARED_WORDS + 1)}


@pytest.fixture(scope="module")
def lessons():
    return read_corpus(FILES)


def test_the_english_part_is_large_and_has_judged_answers_held_out():
    english = [path for path in FILES if path.parent.name == "en"]
    marks = {path: [m for each in read_corpus([path]) for m in each.marks] for path in english}
    held_out = [m for path in english if path.name.startswith(HELD_OUT) for m in marks[path]]
    assert sum(map(len, marks.values())) - len(held_out) >= 50_000
    assert sum(mark.wrong is not None for mark in held_out) >= 1000


def test_no_sentence_comes_twice(lessons):
    counts = Counter(words_of(each.text) for each in lessons)
    assert [words for words, count in counts.items() if count > 1] == []


def test_no_word_is_its_own_substitute_or_both_right_and_wrong(lessons):
    assert [
        each.text
        for each in lessons
        for mark in each.marks
        if {plain(each.text[mark.start : mark.end]), *(mark.wrong or ())} & set(mark.right)
    ] == []


def test_no_sentence_is_in_a_benchmark(lessons, benchmark_data):
    whole, runs = set(), set()
    for path in benchmark_data.glob("*/*"):
        if path.suffix not in NOT_TEXT:
            content = (
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            )
            text = re.sub(r"</?(?:head|strong)>", "", content.decode(errors="replace"))
            for cell in re.split(r"[\t\n]|,(?=\w+_\w+\r?\n)|(?<=[.!?]) ", text):
                whole.add(words_of(cell))
                runs |= runs_of(words_of(cell))
    whole = {words for words in whole if len(words) > 2}  # shorter cells are the answers
    assert len(runs) > 100_000
    own = ((each.text, words_of(each.text)) for each in lessons)
    assert [text for text, words in own if words in whole or runs_of(words) & runs] == []


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, unique=True), WORDS), min_size=1, max_size=5))
def test_marks_give_their_targets_and_their_words_in_order(marked):
    line = " ".join(f"{{{word}|{', '.join(right)}}} {after}" for word, right, after in marked)
    lesson = parse_lesson(line)
    assert lesson.text == " ".join(f"{word} {after}" for word, _, after in marked)
    found = [(lesson.text[m.start : m.end], list(m.right), m.wrong) for m in lesson.marks]
    assert found == [(word, right, None) for word, right, _ in marked]


@pytest.mark.parametrize("line", ["No mark.", "A {big|large dog.", "A {big} dog.", "{a|b|c|d}"])
def test_a_bad_line_is_named(tmp_path, line):
    (path := tmp_path / "mine.txt").write_text(f"A {{big|large|small}} dog.\n{line}\n")
    with pytest.raises(LexSubConError, match="line 2"):
        read_corpus([path])
