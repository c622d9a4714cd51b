"""Finds a text's tokens and their tags in a row, by the shape of its values."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from lexsubcon.augmentation.passages import BIO_TAG
from lexsubcon.core.instances import Span
from lexsubcon.io.user_tables.row import as_whole

ENTITY_TAG = re.compile(r"[BIESLU][-_]\w.*")
SPACE = re.compile(r"\s*")


def flat_lists(value: Any, place: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Each list of plain values, with its place. Tags may also be a text with spaces."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from flat_lists(each, f"{place}.{key}" if place else str(key))
    elif isinstance(value, str):
        if len(words := value.split()) > 1 and is_bio(words):
            yield place, words
    elif isinstance(value, list) and value:
        if not any(isinstance(each, list | dict) for each in value):
            yield place, value
            return
        if all(isinstance(each, dict) for each in value):  # a record for each token
            for key in value[0]:
                yield from flat_lists([each.get(key) for each in value], f"{place}.{key}")
            return
        for each in value:
            yield from flat_lists(each, place)


def is_bio(values: Sequence[Any]) -> bool:
    """Like O O B-LOC, or O O LOC."""
    if not all(isinstance(each, str) for each in values):
        return False
    if all(each.upper() == "O" or BIO_TAG.fullmatch(each) for each in values):
        return any(each.upper() == "O" or ENTITY_TAG.fullmatch(each) for each in values)
    return "O" in values and all(each.isupper() for each in values)


def is_numbered(values: Sequence[Any]) -> bool:
    """Numbers that could be tags. Those that only count the tokens are none."""
    numbers = [None if isinstance(each, bool) else as_whole(each) for each in values]
    if not all(isinstance(each, int) for each in numbers):
        return False
    return len(numbers) < 3 or len(set(numbers)) < len(numbers)


def token_spans(text: str, values: Sequence[Any]) -> list[Span] | None:
    """Where these tokens lie, if they are all of the text but for its spaces."""
    spans, end = [], 0
    for token in values:
        start = SPACE.match(text, end).end()  # type: ignore[union-attr]
        if not (isinstance(token, str) and token and text.startswith(token, start)):
            return None
        spans.append((start, end := start + len(token)))
    return spans if not text[end:].strip() else None


def outside_tags(schema: pa.Schema) -> dict[str, str]:
    """For each column of a Hugging Face ClassLabel that has the class O, that class's number."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
    except (TypeError, KeyError, ValueError):
        return {}
    named = ((place.partition(".")[0], names) for place, names in flat_lists(features))
    return {column: str(names.index("O")) for column, names in named if "O" in names}
