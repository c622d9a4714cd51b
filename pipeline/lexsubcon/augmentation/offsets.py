"""Finds the numbers in a row that may be offsets, by their shape, at any depth."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, permutations
from typing import Any, NamedTuple

from lexsubcon.io.user_tables.row import as_whole

STARTS = {"start", "begin", "offset", "starts", "offsets"}
ENDS = {"end", "stop", "ends"}
QUOTES = ("text", "answer_text", "answer")
SPANS = re.compile(r"(?:spans|entities|answers)\b", re.IGNORECASE)
TWO_NUMBERS = re.compile(r"\d\D{1,20}\d")
BRACKETED = re.compile(r"(?!.*[a-z] [a-z]+ [a-z])\s*[\[{(].*[\]})]\s*", re.DOTALL)
MOST_NUMBERS = 12  # of one record that are paired with each other


class Field(NamedTuple):
    """One value in a row's cells, which can be replaced where it stands."""

    name: str
    holder: Any
    key: Any

    @property
    def value(self) -> Any:
        return self.holder[self.key]

    @property
    def slot(self) -> tuple[int, Any]:
        return id(self.holder), self.key

    def set(self, value: Any) -> None:
        self.holder[self.key] = type(self.value)(value)


@dataclass(frozen=True, eq=False)
class Offsets:
    place: str  # the same in every row, like annotations.entities.start
    fields: Sequence[Field]  # a start, a start and an end, or a rising list
    words: Sequence[Field]  # the texts beside them, one of which may quote what they mark
    declared: bool = False  # they are named as offsets, or stand in a list with a label
    repeats: bool = False  # they count the tokens of the span beside them, by any tokenizer

    @property
    def numbers(self) -> list[int]:
        return [as_whole(field.value) for field in self.fields]


@lru_cache(maxsize=1024)
def role_of(name: str) -> tuple[str, str]:
    """`start`, `end`, `text` or nothing, and the rest of the name, which start and end share."""
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", "_", name.strip()).lower().split("_")
    stem = "_".join(part for part in parts if part not in STARTS | ENDS)
    if "_".join(parts) in QUOTES:
        return "text", ""
    return "end" if ENDS & set(parts) else "start" if STARTS & set(parts) else "", stem


def within(place: str, name: object) -> str:
    return f"{place}.{name}" if place else str(name)


def find_offsets(cells: dict[str, Any], named: Sequence[str] | None) -> Iterator[Offsets]:
    """In the `named` columns alone, if there are any. Several are a start, an end and a text."""
    names = {key: key for key in (cells if named is None else named) if key in cells}
    if named and named[1:] and not all(role_of(key)[0] for key in named):
        roles = zip(named, ("start", "end", "text"), strict=False)
        names = {key: role for key, role in roles if key in cells}
    return _in_dict(cells, names, "", bool(named))


def unread_offsets(cells: dict[str, Any], named: Sequence[str] | None) -> Iterator[str]:
    """The columns that spell offsets in a form that could not be written back, such as `3-7`."""
    for key in cells if named is None else named:
        if isinstance(cell := cells.get(key), str) and TWO_NUMBERS.search(cell):
            is_named = named == [key] or key.lower() in ("spans", "entities")
            yield from [key] * bool(is_named or BRACKETED.fullmatch(cell))


def _inside(value: Any, place: str, named: bool) -> Iterator[Offsets]:
    if isinstance(value, dict):
        yield from _in_dict(value, {key: str(key) for key in value}, place, named)
    elif isinstance(value, list):
        yield from _in_list(value, place, named or bool(SPANS.match(place)))
        for each in value:
            yield from _inside(each, place, named)


def _in_dict(value: Any, names: Mapping[Any, str], place: str, named: bool) -> Iterator[Offsets]:
    """Its plain values are a record, and so is each row of its lists that are equally long."""
    found = list(_in_record([Field(name, value, key) for key, name in names.items()], place))
    lists = {names[key]: value[key] for key in names if isinstance(value[key], list)}
    for length in sorted({len(each) for each in lists.values()}):
        alike = {name: each for name, each in lists.items() if len(each) == length}
        for row in range(length):
            found += _in_record([Field(name, each, row) for name, each in alike.items()], place)
    yield from found
    taken = {id(field.holder) for each in found if each.declared for field in each.fields}
    for key in names:
        if id(value[key]) not in taken:
            yield from _inside(value[key], within(place, key), named)


def _numbers_and_words(fields: Sequence[Field]) -> tuple[list[Field], list[Field]]:
    numbers, words = [], []
    for field in fields:
        value = field.value
        if value is None or value == "" or isinstance(value, bool | list | dict):
            continue
        if role_of(field.name)[0] == "text" or isinstance(whole := as_whole(value), str):
            words.append(field)
        elif isinstance(whole, int) and whole >= 0:
            numbers.append(field)
    return numbers, words


def _in_record(fields: Sequence[Field], place: str) -> Iterator[Offsets]:
    numbers, words = _numbers_and_words(fields)
    by_role = {role_of(field.name): field for field in numbers}
    starts = {stem: field for (role, stem), field in by_role.items() if role == "start"}
    for stem, start in starts.items():
        pair = [start, by_role["end", stem]] if ("end", stem) in by_role else [start]
        repeats = "tok" in stem and any("tok" not in other for other in starts)
        yield Offsets(within(place, start.name), pair, words, True, repeats)
        if pair[1:]:  # or else its end may have any name
            numbers = [field for field in numbers if field.name not in (start.name, pair[1].name)]
    for word in words:  # half a span, such as `about 25` to 30, fits no text
        role, stem = role_of(word.name)
        other = by_role.get(({"start": "end", "end": "start"}.get(role, "none"), stem))
        if other and as_whole(other.value):
            yield Offsets(
                within(place, (word if role == "start" else other).name), [other], (), True
            )
    few = numbers[:MOST_NUMBERS]
    lone = [[field] for field in few if words and role_of(field.name)[0] != "start"]
    for each in [*permutations(few, 2), *lone]:
        yield Offsets(within(place, " and ".join(field.name for field in each)), each, words)


def _in_list(value: list[Any], place: str, named: bool) -> Iterator[Offsets]:
    numbers, words = _numbers_and_words([Field("", value, at) for at in range(len(value))])
    if len(numbers) == 2 or (named and len(numbers) == 3):  # the third is a label
        yield Offsets(place, numbers[:2], words, named or bool(words))
    elif numbers and words and len(value) <= MOST_NUMBERS:
        for each in [*pairwise(numbers), *zip(numbers, strict=True)]:
            yield Offsets(f"{place}{[field.key for field in each]}", each, words)
    elif len(numbers) > 2:
        yield Offsets(place, numbers, ())
