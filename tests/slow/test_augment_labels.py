"""Labels survive augmenting. The substitutes are made up, for speed; WordNet is real."""

import csv
import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.augmentation.augmenter import Augmenter
from lexsubcon.augmentation.eligibility import Eligibility
from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.augmentation.passages import apply, from_text, from_tokens
from lexsubcon.augmentation.variant_files import DRAWS, write_variants
from lexsubcon.config.sections import Layout, Variation
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Instance
from lexsubcon.substitution.suggestions import Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot

SUBSTITUTES = {"enormous": 0.9, "wee": 0.8, "very odd": 0.7, "top notch": 0.6, "doubtful": 0.2}
WORDS = ["a", "an", "A", "big", "old", "apple", "dog", "ran", "Paris", "🦊", "(red)", "cat,", "not"]
TEXT = "An old dog saw a big cat"


def made_up(targets, top):
    for each in targets:
        slot = Slot(Instance("", each.text, each.start, each.end, "", "a", "JJ"))
        found = [Substitute(w, w, 0, c, slot.rewrite(w), {}) for w, c in SUBSTITUTES.items()]
        yield Suggestion(each.text, each.start, each.end, "", "a", found)


@pytest.fixture(scope="module")
def draw(wordnet):
    engine = SimpleNamespace(wordnet=wordnet, window=1, suggest=made_up, toolkit=None)
    with pytest.MonkeyPatch.context() as patch:  # made-up substitutes are near no word
        patch.setattr("lexsubcon.augmentation.augmenter.close_ones", lambda _, usable, __: usable)
        yield lambda rows, **settings: Augmenter(engine, Variation(**settings)).draw(rows)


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
        ("Bill saw Apple in london, not twenty times", ["saw", "times"]),
        ("see http://big.dog/cat big@cat.org #happy @dog big_cat 3rd well-known", ["see"]),
        ("She didn't like the dog's bowl, never, and won 't", ["bowl"]),
        ('they have been "quite happy" (lately)', ["quite", "happy", "lately"]),
        ("he gave up hot dogs and bread", ["bread"]),
        ("refunds take a Long Time, a long time, a long day", ["take", "long", "day"]),
    ],
)
def test_only_plain_content_words_are_targets(wordnet, text, expected):
    eligibility, passage = Eligibility(wordnet, ["Refund", "long  time"]), from_text(text)
    assert [
        text[a:b] for a, b in eligibility.targets(passage, eligibility.frozen(passage))
    ] == expected
    barred = ["refunded", "not good", "dozens", "American", "long time"]
    assert [word for word in [*barred, "called off"] if eligibility.admits(word)] == ["called off"]


def augmented(draw, source, output, **layout):
    table = LabelledTable(source, Layout(**layout))
    drawn = map(DRAWS.dump_json, draw(list(table.usable_rows()), rate=1))
    write_variants(table, drawn, output, 3)
    lines = output.read_text(encoding="utf-8-sig").splitlines()
    return list(map(json.loads, lines) if output.suffix == ".jsonl" else csv.DictReader(lines))


@pytest.mark.parametrize(
    "labels",
    [
        lambda at: {"spans": [[at, at + 3, "PET"]]},
        lambda at: {"Entities": [{"start": at, "end": at + 3, "text": "cat", "label": "PET"}]},
        lambda at: {"answers": {"text": ["cat", "cat"], "answer_start": [at, at]}},
        lambda at: {"answers": [{"text": "cat", "answer_start": at}, {"text": "", "start": -1}]},
        lambda at: {"answer_start": at, "answer": "cat"},
        lambda at: {"Answer Start": at, "answerText": "cat"},
    ],
)
def test_spans_come_back_in_their_own_shape(draw, tmp_path, labels):
    source = tmp_path / "in.jsonl"
    source.write_text(json.dumps({"id": "007", "Text": TEXT, **labels(TEXT.index("cat"))}))
    rows = augmented(draw, source, tmp_path / "out.jsonl")
    assert any(row["Text"].index("cat") != TEXT.index("cat") for row in rows)
    for row in rows:
        assert {change["column"] for change in row.pop("changes")} == {"Text"}
        moved = labels(row["Text"].index("cat"))
        assert row == {"id": "007", "Text": row["Text"], **moved, "source_row": 1}


@pytest.mark.parametrize("columns", [["question", "context"], ["question"]])
def test_an_answer_follows_its_context_even_past_a_spreadsheets_apostrophe(draw, tmp_path, columns):
    source = tmp_path / "in.csv"
    cell = "{'text': ['cat'], 'answer_start': [23]}"
    source.write_text(f'SQuAD\n\nquestion;context;answers\nWhich pet?;= {TEXT};"{cell}"\n')
    rows = augmented(draw, source, tmp_path / "out.csv", columns=columns)
    assert len(rows) == 3
    for row in rows:
        (start,) = json.loads(row["answers"])["answer_start"]
        assert (row["context"][:2], row["context"][start:]) == ("'=", "cat")
        assert row["question"] != "Which pet?"


@pytest.mark.parametrize(
    ("tokens", "tags", "outside"),
    [("big dog", "O B-PET", None), ("['big', 'dog']", "[0, 3]", "0")],
)
def test_tokens_in_a_sheet(draw, tmp_path, tokens, tags, outside):
    source = tmp_path / "in.tsv"
    source.write_text(f"tokens\tner_tags\n{tokens}\t{tags}\n")
    rows = augmented(draw, source, tmp_path / "out.jsonl", columns=["tokens"], outside=outside)
    expected = [[word, "dog"] if outside else f"{word} dog" for word in ("enormous", "wee")]
    assert sorted(row["tokens"] for row in rows) == expected
    assert {row["ner_tags"] for row in rows} == {tags}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"text": "big", "spans": [[0, 4]]}, "0 to 4 is no span of a text of 3 characters"),
        ({"text": "big", "spans": [[0, 1.5]]}, "is not two whole numbers"),
        ({"text": "big", "spans": [{"start": 0}]}, "needs a start, and an end or a text"),
        ({"text": "big", "answers": "big"}, "'big' holds no spans"),
        ({"text": "a big dog", "answers": [{"text": "big", "start": 1}]}, "are ' bi', not 'big'"),
        ({"text": "big", "answers": {"text": [], "answer_start": [0]}}, "differ in length"),
        ({"text": ["big", "dog"], "ner_tags": ["O"]}, "1 tags for 2 tokens"),
        ({"text": ["big"], "ner_tags": [0]}, "as in --outside 0"),
        ({"text": 7}, "must be a string"),
        ({"text": "a" * 100_001}, "past the limit"),
    ],
)
def test_labels_that_do_not_fit_are_named_by_line(tmp_path, cells, cause):
    source = tmp_path / "in.jsonl"
    source.write_text(f"\n{json.dumps(cells)}\n")
    (problem,) = LabelledTable(source, Layout()).problems()
    assert problem.startswith(f"{source}, line 2: ")
    assert cause in problem


def test_offsets_under_another_name_must_be_owned_or_disowned(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("text,start,end\na big dog,6,9\n")
    with pytest.raises(LexSubConError, match="the column start may hold offsets"):
        LabelledTable(source, Layout())
    for spans, labelled in (("Start, End", [(6, 9)]), ("", [])):
        ((passage,),) = LabelledTable(source, Layout(spans=spans)).usable_rows()
        assert passage.labelled == labelled
