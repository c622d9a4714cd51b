"""Reads WordNet's database files into one table, which loads far faster than they do."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import nltk
import polars as pl
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from lexsubcon.lexicon.wordnet import SCHEMA

OFFENSIVE_USAGES = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
EXCEPTION_LISTS = {"n": "noun.exc", "v": "verb.exc"}


class EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping for other languages, which needs a second copy of WordNet."""

    def lemmatise(self, word: str, pos: str) -> str:
        """As NLTK's WordNetLemmatizer, which can only read WordNet from NLTK's own folder."""
        return str(min(self._morphy(word, pos), key=len, default=word))


def open_reader(folder: Path) -> EnglishReader:
    root = str(folder.resolve())
    if root not in nltk.data.path:
        nltk.data.path.append(root)  # NLTK reads only from folders on this list
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishReader(root, None)


def read_wordnet(folder: Path) -> pl.DataFrame:
    rows = {row["name"]: row for row in _rows(folder)}
    for name, row in rows.items():  # WordNet links an adverb to its adjective, but not back
        for other in row["derived"]:
            if name not in rows[other]["derived"]:
                rows[other]["derived"].append(name)
    return pl.DataFrame(list(rows.values()), schema=SCHEMA)


def _rows(folder: Path) -> Iterator[dict[str, Any]]:
    index = (folder / "index.sense").read_text(encoding="utf-8").splitlines()
    usage = {key: (int(number), int(count)) for key, _, number, count in map(str.split, index)}
    irregular = _irregular_forms(folder)
    for synset in open_reader(folder).all_eng_synsets():
        # The index has one key for two casings, like ddC and DDC.
        lemmas = {_spelling(each).lower(): each for each in synset.lemmas() if each.key() in usage}
        words = {word: usage[lemma.key()] for word, lemma in lemmas.items()}
        spellings = set(map(_spelling, synset.lemmas()))
        yield {
            "name": synset.name(),
            "pos": synset.pos().replace("s", "a"),  # satellites are adjectives
            "definition": synset.definition(),
            "lemmas": list(words),
            "sense_numbers": [number for number, _ in words.values()],
            "counts": [count for _, count in words.values()],
            "hypernyms": _names(synset.hypernyms()),
            "hyponyms": _names(synset.hyponyms()),
            "similar": _names(synset.similar_tos() + synset.also_sees() + synset.verb_groups()),
            "antonyms": _linked(synset, "antonyms"),
            "derived": _linked(synset, "pertainyms", "derivationally_related_forms"),
            "topic": synset.lexname(),
            "spellings": [w if w in spellings else _spelling(each) for w, each in lemmas.items()],
            "offensive": [
                word
                for word, lemma in lemmas.items()
                if OFFENSIVE_USAGES & set(_names(synset.usage_domains() + _usages(lemma)))
            ],
            "irregular": [irregular[word, synset.pos()] for word in words],
        }


def _irregular_forms(folder: Path) -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for pos, name in EXCEPTION_LISTS.items():
        for line in (folder / name).read_text(encoding="utf-8").splitlines():
            form, *lemmas = (each.replace("_", " ") for each in line.split())
            for lemma in lemmas:
                forms[lemma, pos].append(form)
    return forms


def _spelling(lemma: Any) -> str:
    return str(lemma.name()).replace("_", " ")


def _usages(lemma: Any) -> list[Any]:
    return [label.synset() for label in lemma.usage_domains()]


def _linked(synset: Any, *relations: str) -> list[str]:
    """The synsets reached by relations that WordNet draws between words."""
    words = (getattr(lemma, relation)() for lemma in synset.lemmas() for relation in relations)
    return _names(word.synset() for related in words for word in related)


def _names(synsets: Iterable[Any]) -> list[str]:
    return sorted({synset.name() for synset in synsets})
