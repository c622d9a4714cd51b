"""What some offsets mark in a text, if they count characters, UTF-16 units or tokens."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lexsubcon.augmentation.offsets import Field, Offsets, role_of
from lexsubcon.core.instances import Span

TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Reading(NamedTuple):
    span: Span  # in characters
    quote: Field | None = None
    is_plain: bool = True  # it is quoted, or whole words


class Ruler:
    def __init__(self, text: str, tokens: Sequence[Span] | None) -> None:
        self.text, self._listed = text, tokens

    @cached_property
    def tokens(self) -> Sequence[Span]:
        return self._listed or [each.span() for each in re.finditer(r"\S+", self.text)]

    @cached_property
    def _wide(self) -> list[int]:
        """Where the characters of two UTF-16 units start, in such units."""
        return [each.start() + before for before, each in enumerate(TWO_UNITS.finditer(self.text))]

    def read(self, offsets: Offsets, unit: str, is_given: bool) -> Reading | None:
        """Unless the user gave the unit, they must mark whole words, or what they quote."""
        numbers = offsets.numbers
        if any(a > b for a, b in pairwise(numbers)):
            return None
        if unit == "tokens":
            return self._in_tokens(offsets, numbers, is_given)
        places = [n - bisect_left(self._wide, n) for n in numbers] if unit == "utf16" else numbers
        if places[2:]:  # perhaps where each token starts, or starts and ends by turns
            fits = len(set(places)) == len(places) and all(map(self._is_edge, places))
            return Reading((places[0], places[-1])) if fits else None
        start = places[0]
        for word in offsets.words:
            end = start + len(quote := str(word.value))
            if places[1:] in ([], [end]) and self.text.startswith(quote, start):
                fits = offsets.declared or self._is_words(start, end)
                if fits and word.value is not self.text:
                    return Reading((start, end), word)
        if not start < (end := places[-1]) <= len(self.text) or self._is_misquoted(offsets):
            return None
        is_plain = self._is_words(start, end)
        fits = is_plain or (is_given and offsets.declared)
        return Reading((start, end), None, is_plain) if fits else None

    def _in_tokens(self, offsets: Offsets, numbers: list[int], is_given: bool) -> Reading | None:
        first, last, tokens = numbers[0], numbers[-1], self.tokens
        if first >= len(tokens) or last > len(tokens) or len(numbers) >= max(3, len(tokens)):
            return None
        # Some tools' ends lie past the span and others' in it, so that token is left alone too.
        start, end = tokens[first][0], tokens[min(last, len(tokens) - 1)][1]
        for word in offsets.words:
            parts = str(word.value).split()
            for past in (last, last + 1) if numbers[1:] else (first + len(parts),):
                if first < past <= len(tokens) and word.value is not self.text:
                    span = start, tokens[past - 1][1]
                    if "".join(self.text[slice(*span)].split()) == "".join(parts):
                        return Reading(span, word)
        fits = numbers[1:] and (self._listed or is_given) and not self._is_misquoted(offsets)
        return Reading((start, end)) if fits else None

    def _is_misquoted(self, offsets: Offsets) -> bool:
        quotes = (word for word in offsets.words if role_of(word.name)[0] == "text")
        return offsets.declared and any(word.value is not self.text for word in quotes)

    def _is_edge(self, place: int) -> bool:
        text = self.text
        return place in (0, len(text)) or (
            place < len(text) and not text[place - 1 : place + 1].isalnum()
        )

    def _is_words(self, start: int, end: int) -> bool:
        is_trimmed = not (self.text[start].isspace() or self.text[end - 1].isspace())
        return is_trimmed and self._is_edge(start) and self._is_edge(end)
