"""What is known of a word out of context. A table of the common ones is built once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from inspect import getfile
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats, unit
from lexsubcon.io import tables
from lexsubcon.io.prepared import checksum, code_version, map_arrays, prepared, write_arrays
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.hub import model_identity
from lexsubcon.models.int8.vectors import Vectors
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit

RAREST_ZIPF = 2.5  # about once in three million words
MAX_FORMS = 8
NO_TOKEN = NO_SYNSET = -1
RAGGED, RAGGED_FILE = ["lemma", "synsets", "priors", "forms"], "ragged.arrow"
VECTORS = ("vector", "embedding")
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
    synsets: Any
    priors: Any
    forms: Any
    form_tokens: NDArray[np.int64]
    head_tokens: NDArray[np.int64]
    vector: Vectors
    embedding: Vectors  # the mean of the masked LM's input embeddings, as a unit vector

    @classmethod
    def of(cls, arrays: Mapping[str, NDArray[Any]], ragged: pl.DataFrame) -> Self:
        """The lists stay in polars, until `__getitem__` takes some rows of them."""
        columns: dict[str, Any] = {
            **arrays,
            **ragged.to_dict(),
            "lemma": ragged["lemma"].to_numpy(),
        }
        for name in VECTORS:
            columns[name] = Vectors(columns[name], columns.pop(f"{name}_steps"))
        return cls(**columns)

    def __getitem__(self, rows: Sequence[int]) -> Self:
        places = np.array(rows, np.intp)
        columns = {name: column[places] for name, column in vars(self).items()}
        if isinstance(self.forms, pl.Series):
            columns |= {name: columns[name].to_numpy() for name in RAGGED[1:]}
        return type(self)(**columns)

    def __add__(self, other: Self) -> Self:
        def joined(name: str) -> Any:
            own, more = getattr(self, name), getattr(other, name)
            return own + more if name in VECTORS else np.concatenate([own, more])

        return type(self)(*map(joined, vars(self)))


class Vocabulary:
    """The common words of one part of speech, mapped from their prepared folder."""

    def __init__(self, folder: Path, pos: str) -> None:
        self.folder, self.pos = folder, pos
        ragged = pl.scan_ipc(folder / pos / RAGGED_FILE, glob=False).collect()
        self.words = Words.of(map_arrays(folder / pos), ragged)
        self.rows = dict(zip(self.words.lemma, range(len(ragged)), strict=True))
        self._synsets = ragged["synsets"].explode().to_numpy()
        self._owners = np.repeat(np.arange(len(ragged)), ragged["synsets"].list.len())

    def others(self, forms: Iterable[str], inflected_too: bool = False) -> NDArray[np.bool_]:
        """For each word, whether it may be proposed for a target that has these forms."""
        allowed = self.words.is_base_form | inflected_too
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
            words += Words.of(_arrays(described, toolkit), described[RAGGED])[range(len(others))]
        places = {lemma: place for place, lemma in enumerate(known + others)}
        return words[[places[lemma] for lemma in lemmas]] if others else words


def vocabularies(toolkit: Toolkit) -> dict[str, Vocabulary]:
    return toolkit.made(_open_vocabularies)


def _open_vocabularies(toolkit: Toolkit) -> dict[str, Vocabulary]:
    path = toolkit.files["word_table"]

    def write(folder: Path) -> None:
        table = tables.read(path)
        for pos in inflection.TAGS:
            own = table.filter(pos=pos)
            write_arrays(folder / pos, _arrays(own, toolkit))
            own[RAGGED].rechunk().write_ipc(folder / pos / RAGGED_FILE)

    model = [model_identity(toolkit.folders["masked_lm"]), toolkit.precision]
    folder = prepared(
        "vocabulary", [checksum(path), model, code_version(__file__, getfile(Vectors))], write
    )
    return {pos: Vocabulary(folder, pos) for pos in inflection.TAGS}


def _arrays(table: pl.DataFrame, toolkit: Toolkit) -> dict[str, NDArray[Any]]:
    lm = toolkit.fast_model("masked_lm", ProposalLM)
    embedding = np.zeros((len(table), lm.embeddings([]).shape[1]), np.float32)
    for row, pieces in enumerate(table["pieces"].to_list()):
        embedding[row] = lm.embeddings(pieces).sum(0)
    columns = table.drop("pos", "pieces", *RAGGED).iter_columns()
    arrays = {"embedding": unit(embedding), **{each.name: each.to_numpy() for each in columns}}
    for name in VECTORS:
        arrays[name], arrays[f"{name}_steps"] = astuple(Vectors.of(arrays[name]))
    return arrays


def common_entries(wordnet: WordNet) -> list[tuple[str, str]]:
    """Frequency misleads on phrases, so those are all verbs and adverbs, and what SemCor has."""
    counted = wordnet.table.select("lemmas", "counts").explode("lemmas", "counts")
    attested = set(counted.filter(pl.col("counts") > 0)["lemmas"])
    return [
        (lemma, pos)
        for lemma, pos in wordnet.entries()
        if (zipf(lemma) >= RAREST_ZIPF if lemma.isalpha() else pos in "vr" or lemma in attested)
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
            "zipf": zipf(lemma),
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
        "synsets": [s.row for s in wordnet.senses(lemma, pos)] or [NO_SYNSET],
        "priors": [weight / sum(own) for weight in own] or [0.0],
    }


def _tokens(lemma: str, pos: str, lm: ProposalLM) -> list[int]:
    forms = inflection.forms(lemma, pos)
    tokens = sorted(lm.vocabulary[form] for form in forms if form in lm.vocabulary)
    return (tokens + [NO_TOKEN] * MAX_FORMS)[:MAX_FORMS]
