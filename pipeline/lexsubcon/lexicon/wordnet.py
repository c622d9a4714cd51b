"""WordNet look-ups, from a table with one row per synset."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from lexsubcon.lexicon import inflection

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

    @property
    def gloss(self) -> str:
        return f"{', '.join(self.lemmas)} - {self.definition}"

    def count(self, lemma: str) -> int:
        return self.counts[self.lemmas.index(lemma)] if lemma in self.lemmas else 0


class WordNet:
    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table
        self.rows = {name: row for row, name in enumerate(table["name"])}
        senses = (
            table.select("name", "pos", "lemmas", "sense_numbers")
            .explode("lemmas", "sense_numbers")
            .group_by("lemmas", "pos")
            .agg(pl.col("name").sort_by("sense_numbers"))
        )
        self._senses = {(lemma, pos): names for lemma, pos, names in senses.iter_rows()}
        self._synsets: dict[str, Synset] = {}

    def entries(self) -> list[tuple[str, str]]:
        """Every lemma with each of its parts of speech, in order."""
        return sorted(self._senses)

    def has(self, lemma: str, pos: str) -> bool:
        return (lemma, pos) in self._senses

    def synset(self, name: str) -> Synset:
        if name not in self._synsets:
            self._synsets[name] = Synset(**self.table.row(self.rows[name], named=True))
        return self._synsets[name]

    def senses(self, lemma: str, pos: str) -> list[Synset]:
        """A word's synsets, commonest first. A form that has none gets those of its lemma."""
        entry = lemma if self.has(lemma, pos) else self.lemmatise(lemma, pos)
        return [self.synset(name) for name in self._senses.get((entry, pos), ())]

    def lemmatise(self, word: str, pos: str) -> str | None:
        """The lemma of `word`, or None if it is no dictionary word of this part of speech."""
        readings = (*inflection.lemmas(word, pos), word)
        return next((lemma for lemma in readings if self.has(lemma, pos)), None)

    def spelling(self, lemma: str, pos: str) -> str:
        """The lemma, with capitals if it has them in every sense, as `American` does."""
        senses = self.senses(lemma, pos) if self.has(lemma, pos) else []
        spellings = [sense.spellings[sense.lemmas.index(lemma)] for sense in senses]
        return spellings[0] if spellings and lemma not in spellings else lemma

    def irregular_forms(self, lemma: str, pos: str) -> list[str]:
        senses = self.senses(lemma, pos) if self.has(lemma, pos) else []
        return senses[0].irregular[senses[0].lemmas.index(lemma)] if senses else []

    def synonyms(self, lemma: str, pos: str) -> list[str]:
        return [word for word in _words(self.senses(lemma, pos)) if word != lemma]

    def hypernyms(self, lemma: str, pos: str) -> list[str]:
        return _words(self.synset(name) for s in self.senses(lemma, pos) for name in s.hypernyms)

    def hyponyms(self, lemma: str, pos: str) -> list[str]:
        return _words(self.synset(name) for s in self.senses(lemma, pos) for name in s.hyponyms)


def _words(synsets: Iterable[Synset]) -> list[str]:
    return list(dict.fromkeys(word for synset in synsets for word in synset.lemmas))
