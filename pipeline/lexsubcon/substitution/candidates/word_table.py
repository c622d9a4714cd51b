"""What is known of a word out of context. A table of the common ones is built once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from wordfreq import zipf_frequency

from lexsubcon.core.vectors import Floats, unit
from lexsubcon.io import tables
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit

RAREST_ZIPF = 2.5  # about once in three million words
MAX_FORMS = 8
NO_TOKEN = NO_SYNSET = -1
SCHEMA = {
    "lemma": pl.String(),
    "pos": pl.String(),
    "zipf": pl.Float64(),
    "is_base_form": pl.Boolean(),  # `glasses` is an entry, but also a form of `glass`
    "uses": pl.Float64(),  # in SemCor
    "pos_share": pl.Float64(),
    "synsets": pl.List(pl.Int64),  # rows of WordNet's table
    "priors": pl.List(pl.Float64),
    "forms": pl.List(pl.String),
    "pieces": pl.List(pl.Int64),
    "form_tokens": pl.Array(pl.Int64, MAX_FORMS),  # the forms that are one piece
    "head_tokens": pl.Array(pl.Int64, MAX_FORMS),  # the same for a phrase's head
}


@dataclass(frozen=True)
class Words:
    """The table's columns as arrays, with a unit `vector` from the `senses` model."""

    lemma: NDArray[Any]
    zipf: Floats
    is_base_form: NDArray[np.bool_]
    uses: Floats
    pos_share: Floats
    synsets: NDArray[Any]
    priors: NDArray[Any]
    forms: NDArray[Any]
    form_tokens: NDArray[np.int64]
    head_tokens: NDArray[np.int64]
    vector: Floats
    embedding: Floats  # the mean of the masked LM's input embeddings, as a unit vector

    @classmethod
    def from_table(cls, table: pl.DataFrame, lm: ProposalLM) -> Self:
        embedding = np.zeros((len(table), lm.embeddings.shape[1]), np.float32)
        for row, pieces in enumerate(table["pieces"].to_list()):
            embedding[row] = lm.embeddings[pieces].sum(0)
        columns = {name: table[name].to_numpy() for name in table.drop("pos", "pieces").columns}
        return cls(**columns, embedding=unit(embedding))

    def __getitem__(self, rows: Sequence[int]) -> Self:
        return type(self)(*(getattr(self, each.name)[list(rows)] for each in fields(self)))

    def __add__(self, other: Self) -> Self:
        pairs = ((getattr(self, each.name), getattr(other, each.name)) for each in fields(self))
        return type(self)(*map(np.concatenate, pairs))


class Vocabulary:
    """The common words of one part of speech."""

    def __init__(self, table: pl.DataFrame, pos: str, lm: ProposalLM) -> None:
        self.pos = pos
        self.words = Words.from_table(table.filter(pos=pos), lm)
        self.rows = {lemma: row for row, lemma in enumerate(self.words.lemma)}
        self._synsets = np.concatenate(list(self.words.synsets))
        self._owners = np.repeat(np.arange(len(self.rows)), list(map(len, self.words.synsets)))
        self.spellings: dict[object, Any] = {}  # in the pieces of other models, by model

    def others(self, forms: Iterable[str]) -> NDArray[np.bool_]:
        """For each word, whether it may be proposed for a target that has these forms."""
        allowed = self.words.is_base_form.copy()
        allowed[[self.rows[form] for form in forms if form in self.rows]] = False
        return allowed

    def in_synsets(self, synsets: Sequence[int]) -> NDArray[np.bool_]:
        """For each word, whether one of these synsets is a sense of it."""
        found = np.zeros(len(self.rows), np.bool_)
        found[self._owners[np.isin(self._synsets, np.array(synsets, np.int64), kind="table")]] = (
            True
        )
        return found

    def look_up(self, lemmas: Sequence[str], toolkit: Toolkit) -> Words:
        """Any words, in this order. Those that the table lacks are described now."""
        known = [lemma for lemma in lemmas if lemma in self.rows]
        words = self.words[[self.rows[lemma] for lemma in known]]
        if others := [lemma for lemma in lemmas if lemma not in self.rows]:
            described = describe([(lemma, self.pos) for lemma in others], toolkit)
            words += Words.from_table(described, toolkit.fast_model("masked_lm", ProposalLM))
        places = {lemma: place for place, lemma in enumerate(known + others)}
        return words[[places[lemma] for lemma in lemmas]] if others else words


def vocabularies(toolkit: Toolkit) -> dict[str, Vocabulary]:
    return toolkit.file("word_table", _Reader(toolkit.fast_model("masked_lm", ProposalLM)))


@dataclass(frozen=True)
class _Reader:
    """Equal for equal models, so that the toolkit reads the table once."""

    lm: ProposalLM

    def __call__(self, path: Path) -> dict[str, Vocabulary]:
        table = tables.read(path)
        return {pos: Vocabulary(table, pos, self.lm) for pos in inflection.TAGS}


def common_entries(wordnet: WordNet) -> list[tuple[str, str]]:
    """Frequency misleads on phrases, so those are all verbs and adverbs, and what SemCor has."""
    counted = wordnet.table.select("lemmas", "counts").explode("lemmas", "counts")
    attested = set(counted.filter(pl.col("counts") > 0)["lemmas"])
    return [
        (lemma, pos)
        for lemma, pos in wordnet.entries()
        if (
            zipf_frequency(lemma, "en") >= RAREST_ZIPF
            if lemma.isalpha()
            else pos in "vr" or lemma in attested
        )
    ]


def describe(entries: Sequence[tuple[str, str]], toolkit: Toolkit) -> pl.DataFrame:
    """Rows of the table, for any lemmas with their parts of speech."""
    lm = toolkit.fast_model("masked_lm", ProposalLM)
    lemmas = [lemma for lemma, _ in entries]
    vectors = toolkit.fast_model("senses", SentenceEncoder).embed(lemmas)
    rows = [
        {
            "lemma": lemma,
            "pos": pos,
            "zipf": zipf_frequency(lemma, "en"),
            **_usage(lemma, pos, toolkit.wordnet),
            "forms": sorted(inflection.forms(lemma, pos)),
            "pieces": pieces,
            "form_tokens": _tokens(lemma, pos, lm),
            "head_tokens": _tokens(lemma.split(" ")[0 if pos == "v" else -1] or lemma, pos, lm),
        }
        for (lemma, pos), pieces in zip(entries, lm.pieces(lemmas), strict=True)
    ]
    vector = pl.Series("vector", np.stack([vectors[lemma] for lemma in lemmas]))
    return pl.DataFrame(rows, schema=SCHEMA).with_columns(vector)


def _usage(lemma: str, pos: str, wordnet: WordNet) -> dict[str, Any]:
    def weights(part_of_speech: str) -> list[int]:
        return [sense.count(lemma) + 1 for sense in wordnet.senses(lemma, part_of_speech)]

    own = weights(pos)
    others = [sum(weights(p)) for p in inflection.TAGS if p != pos and wordnet.has(lemma, p)]
    return {
        "is_base_form": wordnet.lemmatise(lemma, pos) == lemma,
        "uses": sum(own) - len(own),
        "pos_share": sum(own) / max(1, sum(own + others)),
        "synsets": [wordnet.rows[s.name] for s in wordnet.senses(lemma, pos)] or [NO_SYNSET],
        "priors": [weight / sum(own) for weight in own] or [0.0],
    }


def _tokens(lemma: str, pos: str, lm: ProposalLM) -> list[int]:
    forms = inflection.forms(lemma, pos)
    tokens = sorted(lm.vocabulary[form] for form in forms if form in lm.vocabulary)
    return (tokens + [NO_TOKEN] * MAX_FORMS)[:MAX_FORMS]
