"""A text with the parts that its labels cover, and what edits do to both."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from lexsubcon.augmentation.variants import Change, Example, Variant
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.core.queries import MAX_TEXT_CHARACTERS, check_text

BIO_TAG = re.compile(r"[BIESLU](?:[-_].+)?", re.IGNORECASE)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Passage:
    text: str
    labelled: Sequence[Span] = ()
    tokens: Sequence[Span] | None = None  # if it has any, one is only ever replaced by one
    counts_tokens: bool = False  # whether the offsets of its changes do
    others: Sequence[str] = ()  # the other texts of its row


def from_example(example: Example | str) -> Passage:
    if isinstance(example, list | tuple) and any(" " in str(each) for each in example):
        raise LexSubConError(
            "augment takes one text or one Example: for several, call augment_many"
        )
    example = example if isinstance(example, Example) else Example(example)
    if not isinstance(example.text, list | tuple):
        if example.tags is not None:
            raise LexSubConError("tags need a list of tokens in place of the text")
        return from_text(example.text, example.spans)
    outside = None if example.outside is None else str(example.outside)
    passage = from_tokens(example.text, example.tags, outside)
    spans = from_text(passage.text, example.spans).labelled
    return replace(passage, labelled=[*spans, *passage.labelled])


def from_text(text: Any, spans: Iterable[Any] = ()) -> Passage:
    if not isinstance(text, str) or text.strip() or len(text) > MAX_TEXT_CHARACTERS:
        check_text("the text", text, MAX_TEXT_CHARACTERS)
    return Passage(text, [checked_span(span, text) for span in spans])


def checked_span(span: Any, text: str) -> Span:
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        raise LexSubConError(f"the span {str(span)[:60]} is not two whole numbers") from None
    if not 0 <= start < end <= len(text):
        raise LexSubConError(f"{start} to {end} is no span of a text of {len(text)} characters")
    return start, end


def from_tokens(
    tokens: Sequence[Any], tags: Sequence[Any] | None, outside: str | None = None
) -> Passage:
    if not all(isinstance(token, str) for token in tokens):
        raise LexSubConError("every token must be a string")
    text = from_text(" ".join(tokens)).text
    ends = accumulate(len(token) + 1 for token in tokens)
    spans = [(end - 1 - len(token), end - 1) for token, end in zip(tokens, ends, strict=True)]
    return Passage(text, () if tags is None else tagged(spans, tags, outside), spans, True)


def tagged(tokens: Sequence[Span], tags: Sequence[Any], outside: str | None) -> list[Span]:
    if len(tags) != len(tokens):
        raise LexSubConError(f"{len(tags)} tags for {len(tokens)} tokens")
    return [span for span, tag in zip(tokens, tags, strict=True) if _labels(str(tag), outside)]


def _labels(tag: str, outside: str | None) -> bool:
    if outside is not None:
        return tag.lower() != outside.lower()
    if tag.upper() != "O" and not BIO_TAG.fullmatch(tag):
        raise LexSubConError(
            f"the tag {tag[:30]!r} is not O, or like B-PER; "
            "for other tags, name the one that means no label, as in --outside 0, "
            "or outside=0 in an Example"
        )
    return tag.upper() != "O"


def apply(passage: Passage, edits: Sequence[Edit]) -> Variant:
    """`edits` are in order, and overlap neither each other nor a label."""
    ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(edit.new) - (edit.end - edit.start) for edit in edits)]
    pieces, changes, done = [], [], 0
    for (start, end, new), shift in zip(edits, shifts, strict=False):
        pieces += [passage.text[done:start], new]
        done = end
        if passage.tokens is None or not passage.counts_tokens:
            places = (start, end, start + shift, start + shift + len(new))
        else:
            token = bisect_left(passage.tokens, (start, end))
            places = (token, token + 1, token, token + 1)
        changes.append(Change(passage.text[start:end], new, *places))
    text = "".join(pieces) + passage.text[done:]

    def moved(spans: Iterable[Span]) -> list[Span]:
        return [
            (a + shifts[bisect_right(ends, a)], b + shifts[bisect_right(ends, b)]) for a, b in spans
        ]

    tokens = None if passage.tokens is None else [text[a:b] for a, b in moved(passage.tokens)]
    return Variant(text, tokens, moved(passage.labelled), changes)
