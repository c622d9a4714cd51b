"""What LemmInflect's dictionary lists for a word. Its models for unknown words are never loaded."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.metadata import version
from typing import NamedTuple

from lexsubcon.io.lookup import Entries, Lookup

Spellings = Mapping[str, Sequence[str]]


class Entry(NamedTuple):
    lemmas: Spellings  # by universal part of speech
    forms: Spellings  # by Penn tag


@lru_cache(maxsize=100_000)
def entry(word: str) -> Entry:
    """The spellings follow the word's capitals."""
    return Entry(*_entries().get(word, ({}, {}))) if word == word.lower() else _look_up(word)


def _look_up(word: str) -> Entry:
    import lemminflect  # it reads its whole dictionary

    return Entry(lemminflect.getAllLemmas(word), lemminflect.getAllInflections(word))


@cache
def _entries() -> Lookup:
    def entries() -> Entries:
        from lemminflect import Inflections, Lemmatizer

        lemmas, forms = Lemmatizer(), Inflections()
        words = {*lemmas._getLemmaDict(), *lemmas._getOverridesDict()}
        words |= {*forms._getInflDict(), *forms._getOverridesDict()}
        return ((word, _look_up(word)) for word in words if word == word.lower())

    return Lookup("inflections", version("lemminflect"), entries)
