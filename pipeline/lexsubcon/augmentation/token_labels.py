"""Finds a text's tokens and their tags in a row, by the shape of its values."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from lexsubcon.augmentation.offsets import Field, role_of, within
from lexsubcon.augmentation.passages import BIO_TAG
from lexsubcon.core.instances import Span
from lexsubcon.io.user_tables.row import as_whole

ENTITY_TAG = re.compile(r"[BIESLU][-_]\w.*")
SPACE = re.compile(r"\s*")


def flat_lists(value: Any, place: str = "") -> Iterator[tuple[str, list[Field]]]:
    """Every plain value, in lists with their place. A list of records has a list for each key."""
    groups: dict[str, list[Field]] = defaultdict(list)
    is_records = isinstance(value, list) and all(isinstance(each, dict) for each in value)
    for holder in value if is_records else [value]:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            inner = within(place, key) if isinstance(holder, dict) else place
            if isinstance(holder[key], list | dict):
                yield from flat_lists(holder[key], inner)
            else:
                groups[inner].append(Field("", holder, key))
            if place and isinstance(key, str) and not role_of(key)[0]:  # as in {"film": "bad"}
                groups[f"{place} keys"].append(Field("", [key], 0))
    yield from groups.items()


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
    named = (
        (place.partition(".")[0], [f.value for f in own]) for place, own in flat_lists(features)
    )
    return {column: str(names.index("O")) for column, names in named if "O" in names}
