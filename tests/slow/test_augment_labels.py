"""Labels survive augmenting. The substitutes are made up, for speed; WordNet is real."""

import csv
import json
import random
import re
from ast import literal_eval
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon import Example
from lexsubcon.augmentation.augmenter import Augmenter
from lexsubcon.augmentation.eligibility import Eligibility
from lexsubcon.augmentation.journal import open_journal
from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.augmentation.passages import apply, from_example, from_text, from_tokens
from lexsubcon.augmentation.variant_files import as_line, with_rows, write_variants
from lexsubcon.config.sections import Layout, Variation
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Instance
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.substitution.suggestions import Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.targets import TargetFinder

SUBSTITUTES = {"enormous": 0.9, "wee": 0.8, "very odd": 0.75, "top notch": 0.72, "doubtful": 0.2}
WORDS = ["a", "an", "A", "big", "old", "apple", "dog", "ran", "Paris", "🦊", "(red)", "cat,", "not"]
TEXT = "An old dog saw a big cat"


def made_up(asks):
    for ask in asks:
        each, sure = ask.target, {w: c for w, c in SUBSTITUTES.items() if c >= ask.least}
        slot = Slot(Instance("", each.text, each.start, each.end, "", "a", "JJ"))
        found = [Substitute(w, w, 0, c, slot.rewrite(w), {}) for w, c in sure.items()]
        yield Suggestion(each.text, each.start, each.end, "", "a", found)


@pytest.fixture(scope="module")
def outcomes(wordnet):
    engine = SimpleNamespace(finder=TargetFinder(wordnet), suggest=made_up, wordnet=wordnet)
    with pytest.MonkeyPatch.context() as patch:  # made-up substitutes are near no word
        patch.setattr("lexsubcon.augmentation.augmenter.close_ones", lambda _, usable, __: usable)
        yield lambda rows, **settings: Augmenter(engine, Variation(**settings)).draw(rows)


@pytest.fixture(scope="module")
def draw(outcomes):
    return lambda rows, **settings: [each.draws for each in outcomes(rows, **settings)]


def variants(draw, passage, **settings):
    return [apply(passage, edits) for (edits,) in draw([[passage]], **settings)[0]]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=80), st.data())
def test_every_span_covers_the_same_text_and_only_the_changes_differ(draw, words, data):
    text = data.draw(st.sampled_from([" ", "  ", "\n"])).join(words)
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(edges.map(lambda each: (each[0], min(each[1], each[0] + 9)))))
    found = variants(draw, from_text(text, spans), rate=data.draw(st.sampled_from([0.1, 1])))
    assert len({text, *(each.text for each in found)}) == len(found) + 1
    for variant in found:
        assert [variant.text[a:b] for a, b in variant.spans] == [text[a:b] for a, b in spans]
        restored = variant.text
        for change in reversed(variant.changes):
            assert text[change.old_start : change.old_end] == change.old
            assert restored[change.new_start : change.new_end] == change.new
            restored = restored[: change.new_start] + change.old + restored[change.new_end :]
        assert restored == text


@given(st.lists(st.tuples(st.sampled_from([*WORDS, "", "big dog"]), st.sampled_from("OOOBI"))))
def test_tokens_keep_their_number_and_the_tagged_ones_their_text(draw, tagged):
    tokens, tags = [token for token, _ in tagged], [tag for _, tag in tagged]
    for variant in variants(draw, from_tokens(tokens, tags), rate=1):
        pairs = list(zip(tokens, variant.tokens, strict=True))
        changed = [place for place, (old, new) in enumerate(pairs) if old != new]
        assert changed == [change.new_start for change in variant.changes] != []
        assert {tags[place] for place in changed} == {"O"}
        assert all(variant.tokens[place].isalpha() for place in changed)


def test_the_article_is_mended_unless_it_is_labelled(draw):
    def texts(*spans):
        return {each.text for each in variants(draw, from_text("It is a dog", spans), variants=9)}

    assert texts() == {"It is an enormous", "It is a wee", "It is a top notch"}
    assert texts((6, 7)) == {"It is a wee", "It is a top notch"}


def test_the_rate_the_seed_and_the_company(draw):
    row, other = [from_text("the dog and the cat or the apple by the tree")], [from_text(TEXT)]
    assert [len(edits) for (edits,) in draw([row], rate=0.3)[0]] == [3, 3, 3]
    assert draw([other, row, other])[1] == draw([row], variants=5)[0][:3] != draw([row], seed=1)[0]
    assert draw([row], min_score=0.95) == [[]]
    assert all(len(each.changes) == 1 for each in variants(draw, from_text("big dog"), rate=1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw Apple in london, not twenty times", ["saw", "times"]),
        ("see http://big.dog/cat big@cat.org #happy @dog big_cat 3rd well-known", ["see"]),
        ("She didn't like the dog's bowl, never, and won 't", ["bowl"]),
        ('they have been "quite happy" (lately)', ["quite", "happy", "lately"]),
        ("run `git remote show` now or ```\nmake clean", ["run"]),
        ('<p class="note small muted"> big {{ picture }} [image] <code> old dog </code>', ["big"]),
        ("he gave up hot dogs and bread", ["bread"]),
        ("refunds take a Long Time, a long time, a long day", ["take", "long", "day"]),
    ],
)
def test_only_plain_content_words_are_targets(wordnet, text, expected):
    eligibility, passage = (
        Eligibility(TargetFinder(wordnet), ["Refund", "long  time"]),
        from_text(text),
    )
    assert [
        text[a:b] for a, b in eligibility.targets(passage, eligibility.frozen(passage))
    ] == expected
    barred = ["refunded", "not good", "dozens", "American", "long time"]
    assert [word for word in [*barred, "called off"] if eligibility.admits(word)] == ["called off"]


def write(outcomes, source, output, keep_original=False, guard=True, **layout):
    table = LabelledTable(source, Layout(**layout))
    drawn = zip(table.source.rows(), outcomes(list(table.usable_rows()), rate=1), strict=True)
    file = replace(UserFile.at(output), guards_formulas=guard)
    return write_variants(table, drawn, file, 3, keep_original)


def augmented(outcomes, source, output, **options):
    write(outcomes, source, output, **options)
    lines = output.read_text(encoding="utf-8-sig").splitlines()
    return list(map(json.loads, lines) if output.suffix == ".jsonl" else csv.DictReader(lines))


def saved(folder, *rows):
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "in.jsonl"


@pytest.mark.parametrize(
    "labels",
    [
        lambda at: {"spans": [[at, at + 3, "PET"]]},
        lambda at: {"Entities": [{"start": at, "end": at + 3, "text": "cat", "label": "PET"}]},
        lambda at: {"answers": {"text": ["cat", "cat"], "answer_start": [at, at]}},
        lambda at: {"answers": [{"text": "cat", "answer_start": at}, {"text": "", "start": -1}]},
        lambda at: {"spans": [[at, at + 3], [at, at + 3, 4]]},
        lambda at: {"label": [[at, at + 3, "PET"]]},
        lambda at: {"labels": [["PET", at, at + 3]], "year": 1999, "start": 1999, "end": 2004},
        lambda at: {"ents": [{"start_offset": at, "end_offset": at + 3, "label": 4, "id": 9}]},
        lambda at: {"annotations": {"entities": [[at, at + 3, "PET"]]}},
        lambda at: {"start_char": at, "end_char": at + 3},
        lambda at: {"x": {"begin": [at], "stop": [at + 3], "type": ["PET"]}},
        lambda at: {"x": [{"a": str(at), "b": str(at + 3), "c": "cat"}]},
        lambda at: {"x": f'[[{at},{at + 3},"PET"]]'},
        lambda at: {"answer_start": at, "answer": "cat"},
        lambda at: {"Answer Start": at, "answerText": "cat"},
    ],
)
def test_spans_come_back_in_their_own_shape(outcomes, tmp_path, labels):
    source = tmp_path / "in.jsonl"
    source.write_text(json.dumps({"id": "007", "Text": TEXT, **labels(TEXT.index("cat"))}))
    rows = augmented(outcomes, source, tmp_path / "out.jsonl")
    assert any(row["Text"].index("cat") != TEXT.index("cat") for row in rows)
    for row in rows:
        assert {change["column"] for change in row.pop("changes")} == {"Text"}
        moved = labels(row["Text"].index("cat"))
        assert row == {"id": "007", "Text": row["Text"], **moved, "source_row": 1}


@pytest.mark.parametrize("columns", [["question", "context"], ["question"]])
def test_an_answer_follows_its_context_even_past_a_spreadsheets_apostrophe(
    outcomes, tmp_path, columns
):
    source = tmp_path / "in.csv"
    cell = "{'text': ['cat'], 'answer_start': [23]}"
    source.write_text(f'SQuAD\n\nquestion;context;answers\nWhich pet?;= {TEXT};"{cell}"\n')
    rows = augmented(outcomes, source, tmp_path / "out.csv", columns=columns)
    assert len(rows) == 3
    for row in rows:
        (start,) = literal_eval(row["answers"])["answer_start"]  # an unmoved span stays as written
        assert (row["context"][:2], row["context"][start:]) == ("'=", "cat")
        assert row["question"] != "Which pet?"


@pytest.mark.parametrize(
    ("tokens", "tags", "outside"),
    [("big dog", "O B-PET", None), ("['big', 'dog']", "[0, 3]", "0")],
)
def test_tokens_in_a_sheet(outcomes, tmp_path, tokens, tags, outside):
    source = tmp_path / "in.tsv"
    source.write_text(f"tokens\tner_tags\n{tokens}\t{tags}\n")
    rows = augmented(outcomes, source, tmp_path / "out.jsonl", columns=["tokens"], outside=outside)
    expected = [[word, "dog"] if outside else f"{word} dog" for word in ("enormous", "wee")]
    assert sorted(row["tokens"] for row in rows) == expected
    assert {row["ner_tags"] for row in rows} == {tags}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"text": "big", "spans": [[0, 4]]}, "0 to 4 is no span of a text of 3 characters"),
        ({"text": ["big", "dog"], "ner_tags": ["O"]}, "1 tags for 2 tokens"),
        ({"text": ["big"], "ner_tags": [0]}, "as in --outside 0"),
        ({"text": None}, "the row has no text"),
        ({"text": 7}, "must be a string"),
        ({"text": "a" * 100_001}, "past the limit"),
    ],
)
def test_labels_that_do_not_fit_are_named_by_line(tmp_path, cells, cause):
    source = tmp_path / "in.jsonl"
    source.write_text(f"\n{json.dumps(cells)}\n")
    (problem,) = LabelledTable(source, Layout()).problems().described()
    assert problem.startswith("line 2: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        ({"text": TEXT, "from": 21, "upto": 24}, "from and upto"),
        ({"meta": {"marks": [[6, 9]]}}, "meta.marks"),
        ({"marks": [[1, 3, "PET"]]}, "marks"),
        ({"subj_start": 1, "subj_end": 2}, "subj_start"),
        ({"marks": "[6, 9, 2 ...]"}, "marks"),
        ({"spans": "6-9"}, "spans"),
        ({"entities": [{"start": 3, "end": 5}]}, "entities.start"),
        ({"spans": [{"start": 0}]}, "spans.start"),
        ({"answers": [{"text": "cat", "start": 3}]}, "answers.start"),
        ({"answers": [{"text": "cat", "start": 6, "end": 9}]}, "answers.start"),
        ({"answers": {"text": [], "answer_start": [0]}}, "answers.answer_start"),
        ({"marks": [0, 0, 3]}, "marks"),
        ({"marks": ["O", "B-PET"]}, "marks"),
    ],
)
def test_what_may_be_a_label_stops_the_run_until_it_is_disowned(tmp_path, cells, column):
    source = saved(tmp_path, {"text": "a big dog", **cells})
    with pytest.raises(LexSubConError, match=f"the column {column} may hold"):
        LabelledTable(source, Layout())
    ((passage,),) = LabelledTable(source, Layout(spans="", tags="")).usable_rows()
    assert passage.labelled == []


@pytest.mark.parametrize("spans", ["From, upto", "marks"])
def test_the_user_can_name_spans_of_any_name(tmp_path, spans):
    source = saved(tmp_path, {"text": "a big dog", "from": 6, "upto": 9, "marks": {"x": [[6, 9]]}})
    ((passage,),) = LabelledTable(source, Layout(spans=spans)).usable_rows()
    assert passage.labelled == [(6, 9)]


UNITS = {
    "characters": len,
    "utf16": lambda text: len(text.encode("utf-16-le")) // 2,
    "tokens": lambda text: len(text.split()),
}


def random_layout(draw):
    """A function from a text to its row, with labels on `house` and `garden`."""

    def name(usual):
        return draw.choice([usual, "".join(draw.sample("bcdfghjklmnpqrvwxz", 5))])

    def wrapped(labels, wrappers):
        for key in wrappers:
            labels = {key: labels} if key else [labels]
        return labels

    a, b, c, d, column = map(name, ("start", "end", "text_", "tags", "entities"))
    unit = draw.choice(list(UNITS))
    shape = draw.choice(
        [
            lambda at, to, _: [at, to],
            lambda at, to, _: [at, to, "LOC"],
            lambda at, to, _: {a: at, b: to},
            lambda at, to, _: {a: at, c: "house"},
            lambda at, to, _: {c: "house", b: to, a: at, "id": 3},
            lambda at, to, _: {a: [at], b: [to], c: ["LOC"]},
            lambda at, to, split: {d: ["B-LOC" if each == "house" else "O" for each in split]},
        ]
    )
    outer, deep = (
        [draw.choice([None, name("x")]) for _ in range(draw.randint(0, 3))] for _ in "ab"
    )
    quote = wrapped(draw.choice(["garden", "Garden", "shed; garden", {"garden": 0.5}]), deep)
    second = draw.choice(["It is a notch", "They are enormous", "No such thing"])
    has_tokens, is_flat = unit == "tokens" or draw.random() < 0.3, draw.random() < 0.5

    def row(text):
        at, to = (UNITS[unit](text[: text.index("house") + past]) for past in (0, 5))
        labels = wrapped(shape(at, to, text.split()), outer)
        labels = labels if is_flat and isinstance(labels, dict) else {column: labels}
        tokens = {"pieces": text.split()} if has_tokens else {}
        return {"text": text, **tokens, **labels, "about": quote, "second": second}

    return unit, row


@pytest.mark.parametrize("seed", range(3))
def test_every_label_reads_the_same_or_the_run_stops_and_names_the_column(outcomes, tmp_path, seed):
    draw, ends = random.Random(seed), Counter()

    def text():
        words = draw.choices(["big", "old", "dog", "(red)", "🦊", "the"], k=draw.randint(1, 9))
        return " ".join(draw.sample([*words, "house", "garden"], len(words) + 2))

    for _ in range(150):
        unit, row = random_layout(draw)
        originals = [row(text()) for _ in range(draw.choice([1, 1, 4]))]
        source, given = saved(tmp_path, *originals), draw.choice([None, None, unit])
        try:
            rows = augmented(outcomes, source, tmp_path / "out.jsonl", offsets=given)
        except LexSubConError as error:
            assert re.search(r"the column (\w+)", str(error))[1] in originals[0]  # noqa: PT017
            ends["stopped"] += 1
            continue
        ends[unit] += bool(rows)
        for each in rows:
            original = originals[each.pop("source_row") - 1]
            brought = {word for change in each.pop("changes") for word in change["new"].split()}
            assert {"house", "garden"} <= set(each["text"].split()), original
            assert each == row(each["text"]), original
            assert brought.isdisjoint(original["second"].split())
    assert min(ends[end] for end in (*UNITS, "stopped")) > 4


@pytest.mark.parametrize("last", [11, 12])
def test_spans_that_count_tokens_stay(outcomes, tmp_path, last):
    tokens = ["A", "big", "firm", "said", "that", "it", "will", "soon", "open", "a", "new", "shop"]
    source = saved(tmp_path, {"tokens": tokens, "entities": [{"start": 10, "end": last}]})
    rows = augmented(outcomes, source, tmp_path / "out.jsonl", columns=["tokens"])
    assert [(row["entities"], row["tokens"][10:]) for row in rows] == [
        ([{"start": 10, "end": last}], ["new", "shop"])
    ] * 3


def test_one_row_in_utf16_decides_for_the_file(outcomes, tmp_path):
    def row(text):
        at = UNITS["utf16"](text[: text.index("shop")])
        return {"text": text, "entities": [{"start_offset": at, "end_offset": at + 4}]}

    # In the last, the same numbers would mark `door` in characters.
    texts = [
        "Our big shop",
        "Our old shop",
        "🎉🎉🎉🎉🎉 Our shop in Leeds",
        "big 🎉🎉🎉🎉🎉 shop door",
    ]
    rows = augmented(outcomes, saved(tmp_path, *map(row, texts)), tmp_path / "out.jsonl")
    assert {each["source_row"] for each in rows} == {1, 2, 4}
    assert all(each.items() >= row(each["text"]).items() for each in rows)


@pytest.mark.parametrize(
    ("cells", "marked"),
    [
        (
            {"text": "🎉🎉🎉🎉🎉 shop door", "spans": [[11, 15]]},
            {"characters": "door", "utf16": "shop"},
        ),
        ({"text": ["a", "b", "c", "d"], "spans": [[2, 3]]}, {"characters": "b", "tokens": "c d"}),
        (
            {"text": "the oldest dog", "spans": [[1, 2]]},
            {"characters": "h", "tokens": "oldest dog"},
        ),
    ],
)
def test_the_user_says_what_unclear_spans_count(tmp_path, cells, marked):
    source = saved(tmp_path, cells)
    with pytest.raises(LexSubConError, match=r"the column spans .* --offsets"):
        LabelledTable(source, Layout())
    for unit, words in marked.items():
        ((passage,),) = LabelledTable(source, Layout(offsets=unit)).usable_rows()
        assert [passage.text[a:b] for a, b in passage.labelled] == [words]


def replaced(outcomes, folder, *rows, **options):
    written = augmented(outcomes, saved(folder, *rows), folder / "out.jsonl", **options)
    return {(change["old"], change["new"]) for each in written for change in each["changes"]}


def test_a_quote_may_be_the_whole_text_unless_its_column_is_a_copy(outcomes, tmp_path):
    whole, part = ({"text": "the film, the food", "x": x} for x in ("the film, the food", "film"))
    assert {old for old, _ in replaced(outcomes, tmp_path, whole, part)} == {"food"}
    assert {old for old, _ in replaced(outcomes, tmp_path, whole, whole)} == {"film", "food"}
    source = saved(tmp_path, {"text": "The film!", "clean": "the film"})
    assert "only words that its other cells have" in write(outcomes, source, tmp_path / "o.jsonl")


def test_a_quoted_article_stays(outcomes, tmp_path):
    row = {"text": "It is a dog", "error": "is a"}
    assert replaced(outcomes, tmp_path, row) == {("dog", "wee"), ("dog", "top notch")}


@pytest.mark.parametrize(
    ("other", "new"),
    [
        ("Some thing", {"enormous", "wee", "top notch"}),
        ("Two notches", {"enormous", "wee"}),
        ("It is wee", set()),
        ("Some vehicles", set()),
        ("It is doubtful", set()),  # too unsure to be used, but a substitute all the same
    ],
)
def test_a_text_keeps_its_distance_from_the_others_of_its_row(outcomes, tmp_path, other, new):
    row = {"premise": "the vehicle", "hypothesis": other}
    assert {word for _, word in replaced(outcomes, tmp_path, row, columns=["premise"])} == new


def test_two_varied_texts_never_get_the_same_word(draw):
    (found,) = draw([[from_text("the vehicle"), from_text("the car")]], variants=9)
    pairs = [(first.new, second.new) for (first,), (second,) in (d for d in found if all(d))]
    assert sorted(pairs) == sorted(permutations(["enormous", "wee", "top notch"], 2))


def test_numbers_that_fit_a_few_texts_by_chance_are_left_alone(outcomes, tmp_path):
    draw = random.Random(0)
    rows = [
        {"id": n, "text": TEXT, "label": n % 2, "emotions": sorted(draw.sample(range(28), 2))}
        for n in range(60)
    ] + [{"id": 3, "text": TEXT, "label": 6, "emotions": [3, 6]}]
    for each in augmented(outcomes, saved(tmp_path, *rows), tmp_path / "out.jsonl"):
        assert each.items() >= (rows[each["source_row"] - 1] | {"text": each["text"]}).items()
    assert (
        len(augmented(outcomes, saved(tmp_path, rows[0] | {"label": 2}), tmp_path / "o.jsonl")) == 3
    )


def test_a_row_whose_offsets_are_unlike_the_others_is_bad(tmp_path):
    rows = [{"text": TEXT, "label": [[start, start + 3, "X"]]} for start in (3, 7, 21, 90)]
    (problem,) = LabelledTable(saved(tmp_path, *rows), Layout()).problems().described()
    assert problem.startswith("line 4: the column label")


@pytest.mark.parametrize("span", [("about 21", "24"), ("2.1E+01", "24"), ("21", "n/a")])
def test_half_a_span_is_a_bad_row(tmp_path, span):
    spans = [("21", "24")] * 3 + [span]
    rows = [{"text": TEXT, "start": start, "end": end, "word": "cat"} for start, end in spans]
    (problem,) = LabelledTable(saved(tmp_path, *rows), Layout()).problems().described()
    assert problem.startswith("line 4: the column start")


def test_tokens_with_offsets_follow_their_text(outcomes, tmp_path):
    def row(text):
        starts = [0, *(at + 1 for at, sign in enumerate(text) if sign == " ")]
        tokens = [
            {"text": word, "start": at, "end": at + len(word), "id": number}
            for number, (word, at) in enumerate(zip(text.split(), starts, strict=True))
        ]
        span = {"start": starts[-1], "end": len(text), "token_start": 6, "token_end": 6}
        return {"text": text, "tokens": tokens, "words": text.split(), "spans": [span]}

    rows = augmented(outcomes, saved(tmp_path, row(TEXT)), tmp_path / "out.jsonl")
    assert len(rows) == 3
    for each in rows:
        assert each.items() >= row(each["text"]).items()
        assert (len(each["tokens"]), each["text"][-3:]) == (7, "cat")


def test_offsets_in_tokens_keep_the_number_of_words(outcomes, tmp_path):
    span = {"start": 21, "end": 24, "token_start": 6, "token_end": 6}
    rows = augmented(
        outcomes, saved(tmp_path, {"text": TEXT, "ents": [span]}), tmp_path / "o.jsonl"
    )
    assert [row["text"].split()[row["ents"][0]["token_start"]] for row in rows] == ["cat"] * 3


def test_tags_are_known_by_shape_but_pass_through_beside_usual_ones(outcomes, tmp_path):
    tokens, tags = ["we", "saw", "the", "big", "house"], ["O", "O", "O", "B-LOC", "I-LOC"]

    def changed(**cells):
        source = saved(tmp_path, {"tokens": tokens, **cells})
        rows = augmented(outcomes, source, tmp_path / "out.jsonl", columns=["tokens"])
        return {change["old"] for each in rows for change in each["changes"]}

    assert changed(labels=tags) == {"saw"}
    chunks = {
        "chunk_tags": ["B-NP", "B-VP", "B-NP", "I-NP", "I-NP"],
        "pos_tags": [28, 38, 12, 16, 21],
    }
    assert changed(ner_tags=tags, **chunks) == {"saw"}


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("column", ["text", "tokens"])
def test_conll_is_read_and_written(outcomes, tmp_path, separator, column):
    content = "Mira NNP B-PER\nsaw VBD O\nbig JJ B-LOC\n\nNo DT O\n\n".replace(" ", separator)
    (tmp_path / "in.conll").write_text(content)
    write(outcomes, tmp_path / "in.conll", tmp_path / "out.conll", True, columns=[column])
    first, last = content.split("\n\n")[:2]
    expected = {first, last, first.replace("saw", "wee"), first.replace("saw", "enormous"), ""}
    assert set((tmp_path / "out.conll").read_text().split("\n\n")) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Mira B-PER\nsaw O\nbig B-LOC\n", "name the file .conll"), ("a big dog\tbad\n", "a tab")],
)
def test_a_txt_file_with_labels_in_it_is_refused(tmp_path, content, cause):
    (tmp_path / "in.txt").write_text(content)
    with pytest.raises(LexSubConError, match=cause):
        LabelledTable(tmp_path / "in.txt", Layout())


def test_a_dataset_from_hugging_face_gives_its_outside_tag_and_takes_its_variants(
    outcomes, tmp_path
):
    import datasets

    features = {"tokens": datasets.List(datasets.Value("string"))}
    features["label"] = datasets.ClassLabel(names=["bad", "good"])
    features["marks"] = datasets.List(datasets.ClassLabel(names=["B-PET", "O"]))
    cells = {"tokens": [["big", "the", "dog"]], "label": [1], "marks": [[1, 1, 0]]}
    original = datasets.Dataset.from_dict(cells, datasets.Features(features))
    source, output = tmp_path / "in.parquet", tmp_path / "out.parquet"
    original.to_parquet(source)
    write(outcomes, source, output, columns=["tokens"])
    added = datasets.Dataset.from_parquet(str(output), cache_dir=str(tmp_path))
    joined = datasets.concatenate_datasets([original, added])
    assert joined.features["label"].names == ["bad", "good"]
    assert sorted(row["tokens"][::2] for row in joined) == [
        [w, "dog"] for w in ("big", "enormous", "wee")
    ]

    frame = pd.DataFrame({"text": [TEXT], "label": pd.Categorical(["a"], ["a", "b"]), "n": [3]})
    frame.to_parquet(source)
    write(outcomes, source, output)
    assert pd.read_parquet(output)[["text", "n"]].dtypes.equals(frame[["text", "n"]].dtypes)
    assert pd.read_parquet(output)["label"].dtype == "category"

    original.to_csv(tmp_path / "in.csv")
    rows = augmented(
        outcomes, tmp_path / "in.csv", tmp_path / "o.jsonl", columns=["tokens"], outside="1"
    )
    assert sorted(row["tokens"][0] for row in rows) == ["enormous", "wee"]


def test_guarded_cells_are_counted_and_the_guard_can_be_turned_off(outcomes, tmp_path, caplog):
    source = saved(tmp_path, {"text": "=home is big", "label": "=A1"})
    rows = augmented(outcomes, source, tmp_path / "out.csv")
    assert {(row["text"][:2], row["label"]) for row in rows} == {("'=", "'=A1")}
    assert "would run (6 in all)" in caplog.text
    rows = augmented(outcomes, source, tmp_path / "out.csv", guard=False)
    assert {(row["text"][:2], row["label"]) for row in rows} == {("=h", "=A1")}


def test_originals_are_kept_and_the_summary_says_why_a_row_has_no_variant(outcomes, tmp_path):
    rows = [
        {"text": "a dog"},
        {"text": "No."},
        {"label": 1},
        {"text": "wee enormous odd top notch"},
    ]
    source = saved(tmp_path, *rows)
    summary = write(outcomes, source, tmp_path / "out.jsonl")
    assert summary.endswith(
        "(1 with no word that may be replaced, 1 with a mistake, "
        "1 with no substitute that is confident and close enough)"
    )
    written = augmented(outcomes, source, tmp_path / "out.jsonl", keep_original=True)
    kept = [each | {"source_row": n, "changes": []} for n, each in enumerate(rows, start=1)]
    assert written[::4] == kept
    assert all(each["changes"] for each in written[1:4])
    assert written[4:] == [each for each in kept[1:] for _ in range(4)]


def test_edits_are_never_applied_to_a_text_that_was_saved_since(outcomes, tmp_path):
    before = LabelledTable(saved(tmp_path, {"text": "a dog"}, {"text": TEXT}), Layout())
    lines = list(map(as_line, before.source.rows(), outcomes(list(before.usable_rows()))))
    assert len(list(with_rows(before, lines))) == 2
    for texts in (["a dog", f"Honestly {TEXT}"], ["a dog"], ["a dog", TEXT, TEXT]):
        after = LabelledTable(saved(tmp_path, *({"text": each} for each in texts)), Layout())
        with pytest.raises(LexSubConError, match=r"in\.jsonl changed during the run"):
            list(with_rows(after, lines))


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line.replace(b"wee", b"woe"),
        lambda line: b"\0" * len(line),
        lambda line: b"[1]\n",
        lambda line: b"",
    ],
)
def test_a_damaged_journal_is_good_up_to_the_damage(outcomes, tmp_path, damage):
    rows = [{"text": f"the {word}"} for word in ("dog", "cat", "house")]
    table, output = LabelledTable(saved(tmp_path, *rows), Layout()), tmp_path / "out.jsonl"
    lines = list(map(as_line, table.source.rows(), outcomes(list(table.usable_rows()))))
    with suppress(KeyboardInterrupt), open_journal(output, table.source, []) as journal:
        journal.add(lines)
        raise KeyboardInterrupt
    (path,) = tmp_path.glob("*.progress")
    assert path.stat().st_mode & 0o077 == 0
    first, second, third = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(first + damage(second) + third)
    with open_journal(output, table.source, []) as journal:
        assert (journal.rows, list(journal.lines())) == (1, [first])


def test_the_library_takes_an_outside_tag_and_refuses_a_list_of_texts():
    assert from_example(Example(["big", "dog"], tags=[0, 1], outside=0)).labelled == [(4, 7)]
    with pytest.raises(LexSubConError, match="outside=0 in an Example"):
        from_example(Example(["big", "dog"], tags=[0, 1]))
    with pytest.raises(LexSubConError, match="call augment_many"):
        from_example(["It was awful.", "We left."])
