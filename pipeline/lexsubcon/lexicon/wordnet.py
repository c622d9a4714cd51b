"""WordNet look-ups, from a table with one row per synset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexsubcon.io import tables
from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.io.prepared import checksum, code_version, prepared
from lexsubcon.lexicon import inflection

TEXTS = "texts.arrow"
SCHEMA = pl.Schema(
    {
        "name": pl.String(),
        "pos": pl.String(),
        "definition": pl.String(),
        "lemmas": pl.List(pl.String),
        # For each lemma: the place of this sense among its senses, and its count in SemCor.
        "sense_numbers": pl.List(pl.Int32),
        "counts": pl.List(pl.Int32),
        "hypernyms": pl.List(pl.String),
        "hyponyms": pl.List(pl.String),
        "similar": pl.List(pl.String),  # similar-tos, also-sees and verb groups
        "antonyms": pl.List(pl.String),
        "derived": pl.List(pl.String),  # by derivation, either way, as quick and quickly are
        "topic": pl.String(),  # the lexicographer's file, such as verb.motion
        "spellings": pl.List(pl.String),  # the lemmas with their capitals
        "offensive": pl.List(pl.String),  # the lemmas labelled obscene or disparaging in this sense
        "irregular": pl.List(pl.List(pl.String)),  # each lemma's forms in the exception lists
    }
)


@dataclass(frozen=True)
class Synset:
    name: str
    pos: str
    definition: str
    lemmas: list[str]
    sense_numbers: list[int]
    counts: list[int]
    hypernyms: list[str]
    hyponyms: list[str]
    similar: list[str]
    antonyms: list[str]
    derived: list[str]
    topic: str
    spellings: list[str]
    offensive: list[str]
    irregular: list[list[str]]
    row: int

    @property
    def gloss(self) -> str:
        return f"{', '.join(self.lemmas)} - {self.definition}"

    def count(self, lemma: str) -> int:
        return self.counts[self.lemmas.index(lemma)] if lemma in self.lemmas else 0


class Word(NamedTuple):
    senses: Sequence[str]
    uses: int = 0
    spelling: str = ""


class WordNet:
    def __init__(self, path: Path) -> None:
        self._path, identity = path, [checksum(path), code_version(__file__)]
        self.identity = identity  # for what is prepared from it
        self._lookup = Lookup("wordnet", identity, self._entries)
        self.synset = lru_cache(maxsize=200_000)(self._read_synset)
        self._word = lru_cache(maxsize=200_000)(self._read_word)

    @cached_property
    def texts(self) -> pl.DataFrame:
        """Each row's definition and topic."""
        folder = prepared("definitions", self.identity, self._write_texts)
        return pl.scan_ipc(folder / TEXTS, glob=False).collect()

    @cached_property
    def table(self) -> pl.DataFrame:
        """All of it, which is slow to read."""
        return tables.read(self._path)

    def entries(self) -> list[tuple[str, str]]:
        """Every lemma with each of its parts of speech, in order."""
        return sorted(self.table.select("lemmas", "pos").explode("lemmas").unique().rows())

    def has(self, lemma: str, pos: str) -> bool:
        return bool(self._word(lemma, pos).senses)

    def senses(self, lemma: str, pos: str) -> list[Synset]:
        """A word's synsets, commonest first. A form that has none gets those of its lemma."""
        entry = lemma if self.has(lemma, pos) else self.lemmatise(lemma, pos)
        return [self.synset(name) for name in self._word(entry, pos).senses] if entry else []

    def lemmatise(self, word: str, pos: str) -> str | None:
        """The lemma of `word`, or None if it is no dictionary word of this part of speech."""
        readings = (*inflection.lemmas(word, pos), word)
        return next((lemma for lemma in readings if self.has(lemma, pos)), None)

    def spelling(self, lemma: str, pos: str) -> str:
        """The lemma, with capitals if it has them in every sense, as `American` does."""
        return self._word(lemma, pos).spelling or lemma

    def uses(self, lemma: str, pos: str) -> int:
        """In SemCor."""
        return self._word(lemma, pos).uses

    def irregular_forms(self, lemma: str, pos: str) -> list[str]:
        senses = self.senses(lemma, pos) if self.has(lemma, pos) else []
        return senses[0].irregular[senses[0].lemmas.index(lemma)] if senses else []

    def synonyms(self, lemma: str, pos: str) -> list[str]:
        return [word for word in _words(self.senses(lemma, pos)) if word != lemma]

    def hypernyms(self, lemma: str, pos: str) -> list[str]:
        return _words(self.synset(name) for s in self.senses(lemma, pos) for name in s.hypernyms)

    def hyponyms(self, lemma: str, pos: str) -> list[str]:
        return _words(self.synset(name) for s in self.senses(lemma, pos) for name in s.hyponyms)

    def _read_synset(self, name: str) -> Synset:
        return Synset(*self._lookup.get(name))

    def _read_word(self, lemma: str, pos: str) -> Word:
        return Word(*self._lookup.get(f"{pos}:{lemma}", [()]))

    def _entries(self) -> Entries:
        """Each synset by its name, and the names of each word's senses."""
        table = tables.read(self._path)
        for number, row in enumerate(table.iter_rows()):
            yield row[0], [*row, number]
        of_lemma = ("lemmas", "sense_numbers", "counts", "spellings")
        senses = table.select("name", "pos", *of_lemma).explode(of_lemma).sort("sense_numbers")
        words = senses.group_by("lemmas", "pos").agg("name", pl.sum("counts"), "spellings")
        for lemma, pos, names, uses, spellings in words.iter_rows():
            yield f"{pos}:{lemma}", [names, uses, "" if lemma in spellings else spellings[0]]

    def _write_texts(self, folder: Path) -> None:
        tables.read(self._path).select("definition", "topic").write_ipc(folder / TEXTS)


def _words(synsets: Iterable[Synset]) -> list[str]:
    return list(dict.fromkeys(word for synset in synsets for word in synset.lemmas))
