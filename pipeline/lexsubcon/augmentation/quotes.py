"""The texts in a row's other cells, and the places where a text has their words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lexsubcon.augmentation.offsets import Field, role_of, within
from lexsubcon.core.instances import Span
from lexsubcon.lexicon.expressions import WORD

BETWEEN_QUOTES = re.compile(r"[,;:|=/\[\]{}()<>\t\n]")


def strings(value: Any, place: str = "") -> Iterator[tuple[str, Field]]:
    """Each text at any depth, with its place. A record's keys may quote words too."""
    is_record = isinstance(value, dict)
    for key in value if is_record else range(len(value)) if isinstance(value, list) else ():
        inner = within(place, key) if is_record else place
        if is_record and place and not role_of(str(key))[0]:
            yield f"{place} keys", Field("", [str(key)], 0)
        if isinstance(value[key], str):
            yield inner, Field("", value, key)
        yield from strings(value[key], inner)


def quoted_spans(text: str, cells: Iterable[str]) -> Iterator[Span]:
    """A cell may quote several phrases, as `film; food` does."""
    return Phrases(part for cell in cells for part in BETWEEN_QUOTES.split(cell)).spans(text)


class Phrases:
    """They match as whole words, in any letter case."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {tuple(WORD.findall(each.lower())) for each in phrases} - {()}
        self._lengths = defaultdict(set)
        for words in self._phrases:
            self._lengths[words[0]].add(len(words))

    def __contains__(self, words: tuple[str, ...]) -> bool:
        return words in self._phrases

    def spans(self, text: str) -> Iterator[Span]:
        found = list(WORD.finditer(text))
        words = [each[0].lower() for each in found]
        for first, word in enumerate(words):
            for past in (first + length for length in self._lengths.get(word, ())):
                if past <= len(words) and tuple(words[first:past]) in self:
                    yield found[first].start(), found[past - 1].end()
