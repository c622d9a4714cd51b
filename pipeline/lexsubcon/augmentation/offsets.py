"""Finds character offsets in a row by the shape of its values, under any name and at any depth."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice, pairwise, permutations
from typing import Any

from lexsubcon.augmentation.span_cells import role_of
from lexsubcon.core.instances import Span
from lexsubcon.io.user_tables.row import as_whole

MOST_NUMBERS = 12  # of one record that are paired with each other
# Two plain columns of numbers this small, like an id and a class, often mark a word by chance.
SMALL = 10
COUNTS_TOKENS = re.compile("tok|word", re.IGNORECASE)
UNREAD_OFFSETS = re.compile(r"\s*[\[{(].*?\d\D{1,20}\d", re.DOTALL)


class Verdict(Enum):
    SURE = "they are offsets into a text that is varied"
    DOUBTFUL = "they may be"
    EITHER = "they may be, but they stay right if the text's first few characters are left alone"
    NO = "they can't be"


@dataclass(frozen=True, eq=False)
class Field:
    """One value in a row's cells, which can be replaced where it stands."""

    name: str
    holder: Any
    key: Any

    @property
    def value(self) -> Any:
        return self.holder[self.key]

    def set(self, value: Any) -> None:
        self.holder[self.key] = type(self.value)(value)


@dataclass(frozen=True)
class Offsets:
    place: str  # the same in every row, like annotations.entities.start
    verdict: Verdict
    column: str = ""
    span: Span = (0, 0)
    start: Field | None = None
    end: Field | None = None
    quote: Field | None = None
    words: tuple[str, ...] = ()  # the texts beside it, such as its label


@dataclass(frozen=True)
class Texts:
    """A row's texts, by column. Offsets may count in one that is not varied."""

    varied: Mapping[str, str]
    others: Mapping[str, str]


def find_offsets(value: Any, texts: Texts, place: str = "") -> Iterator[Offsets]:
    if isinstance(value, str) and place and UNREAD_OFFSETS.match(value):
        if value.rstrip()[-1] in "]})" and not re.search(r"[a-z]+ [a-z]+ [a-z]+", value):
            yield Offsets(place, Verdict.DOUBTFUL)
    elif isinstance(value, dict):
        for fields in _records(value):
            yield from _in_record(fields, texts, place)
        for key, each in value.items():
            yield from find_offsets(each, texts, _within(place, key))
    elif isinstance(value, list):
        yield from _in_list(value, texts, place)
        for each in value:
            yield from find_offsets(each, texts, place) if isinstance(each, list | dict) else ()


def _within(place: str, name: object) -> str:
    return f"{place}.{name}" if place else str(name)


def _records(value: dict[Any, Any]) -> Iterator[list[Field]]:
    """Its plain values, and then each row of its lists that are as long as each other."""
    yield [Field(str(key), value, key) for key in value]
    lists = {key: each for key, each in value.items() if isinstance(each, list)}
    for length in {len(each) for each in lists.values()}:
        alike = {key: each for key, each in lists.items() if len(each) == length}
        for row in range(length):
            yield [Field(str(key), each, row) for key, each in alike.items()]


def _number(field: Field) -> int | None:
    value = field.value
    whole = None if isinstance(value, bool | list | dict) else as_whole(value)
    return whole if isinstance(whole, int) and whole >= 0 else None


def _words(fields: list[Field]) -> list[Field]:
    return [f for f in fields if isinstance(f.value, str) and f.value and _number(f) is None]


def _in_record(fields: list[Field], texts: Texts, place: str) -> Iterator[Offsets]:
    numbers = [field for field in fields if _number(field) is not None]
    words = [field for field in _words(fields) if field.value not in texts.varied.values()]
    roles = {field: role_of(field.name) for field in numbers}
    found: list[Offsets] = []
    unused = dict.fromkeys([*numbers, *words])

    def take(offsets: Offsets, *more: Field | None) -> None:
        found.append(offsets)
        for field in (offsets.quote, *more):
            if field:
                unused.pop(field, None)

    for start, (role, stem) in roles.items():
        if role == "start":
            end = next((field for field, each in roles.items() if each == ("end", stem)), None)
            offsets = _judge(_within(place, start.name), start, end, words, texts, True)
            if offsets.quote and not end:  # its end may have any name
                end = next((each for each in numbers if _number(each) == offsets.span[1]), None)
            take(replace(offsets, end=end), start, end)
    few = list(islice((field for field in numbers if field in unused), MOST_NUMBERS))
    for start, end in [*permutations(few, 2), *((each, None) for each in few if words)]:
        if start in unused and (end is None or end in unused):
            name = _within(place, start.name + (f" and {end.name}" if end else ""))
            offsets = _judge(name, start, end, [w for w in words if w in unused], texts, False)
            take(offsets, *((start, end) if offsets.verdict is Verdict.SURE else ()))
    for offsets in found:
        # Beside characters, the same span may be counted in tokens, which keep their number.
        in_tokens = offsets.start and COUNTS_TOKENS.search(offsets.start.name)
        if not (in_tokens and any(e.verdict is Verdict.SURE and e is not offsets for e in found)):
            yield offsets


def _in_list(value: list[Any], texts: Texts, place: str) -> Iterator[Offsets]:
    fields = [Field("", value, index) for index in range(len(value))]
    numbers, words = [field for field in fields if _number(field) is not None], _words(fields)
    if len(numbers) == 2 and numbers[1].key == numbers[0].key + 1:
        yield _judge(place, numbers[0], numbers[1], words, texts, bool(words))
    elif numbers and words and len(value) <= MOST_NUMBERS:
        for start, end in [*pairwise(numbers), *((each, None) for each in numbers)]:
            name = f"{place}[{start.key}{f' and {end.key}' if end else ''}]"
            yield _judge(name, start, end, words, texts, False)
    elif len(numbers) > 2:  # perhaps where each token starts, or starts and ends by turns
        places = [_number(field) or 0 for field in numbers]
        rising = all(a < b for a, b in pairwise(places))
        on_edges = any(all(_is_edge(text, at) for at in places) for text in texts.varied.values())
        yield Offsets(place, Verdict.DOUBTFUL if rising and on_edges else Verdict.NO)


def _judge(
    place: str, start: Field, end: Field | None, words: list[Field], texts: Texts, declared: bool
) -> Offsets:
    """`declared` numbers are named start and end, or stand in a list with a label."""
    first, last = _number(start) or 0, end and _number(end)
    if last == first:  # a blank, which says nothing of the other rows
        return Offsets(place, Verdict.EITHER)
    readings: list[tuple[str, Span, Field | None]] = []
    every = {**texts.others, **texts.varied}
    for column, text in every.items():
        for word in words:
            span = (first, first + len(word.value))
            if (
                last in (None, span[1])
                and text.startswith(word.value, first)
                and text != word.value
            ):
                readings += [(column, span, word)] * (declared or _is_words(text, *span))
    if not readings and last:
        fitting = (column for column, text in every.items() if _is_words(text, first, last))
        readings = [(column, (first, last), None) for column in fitting]
    own = [each for each in readings if each[0] in texts.varied]
    if not own:
        in_range = any(first < (last or first + 1) <= len(each) for each in texts.varied.values())
        doubtful = declared and in_range and not readings
        return Offsets(place, Verdict.DOUBTFUL if doubtful else Verdict.NO, start=start)
    column, span, quote = own[0]
    alone = all(every[each[0]] == every[column] for each in readings) and len(own) == 1
    if alone and (declared or (quote and end)):
        beside = tuple(word.value for word in words)
        return Offsets(place, Verdict.SURE, column, span, start, end, quote, beside)
    if not declared and start.name and "." not in place and (first == 0 or span[1] <= SMALL):
        return Offsets(place, Verdict.EITHER, column * (span[1] < len(every[column])), (0, span[1]))
    return Offsets(place, Verdict.DOUBTFUL, start=start)


def _is_edge(text: str, place: int) -> bool:
    return place <= len(text) and not (
        0 < place < len(text) and text[place - 1 : place + 1].isalnum()
    )


def _is_words(text: str, start: int, end: int) -> bool:
    if not start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return _is_edge(text, start) and _is_edge(text, end)
