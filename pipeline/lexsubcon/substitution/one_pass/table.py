"""The forms that the model chooses among, and the links between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats, highest, unit
from lexsubcon.io.prepared import map_arrays
from lexsubcon.lexicon.forms import possible_forms
from lexsubcon.models.int8.vectors import Vectors
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.one_pass import forms as form_arrays
from lexsubcon.substitution.one_pass.forms import NO_ENTRY, PART_OF_TAG, PARTS, TAGS, Forms
from lexsubcon.substitution.one_pass.relations import RELATIONS
from lexsubcon.substitution.one_pass.table_files import Stored, embed, table_folder
from lexsubcon.substitution.one_pass.thesaurus import USES, Thesaurus, spread

LINKS = (*RELATIONS, *USES)
FACTS = len(PARTS) + 4
AVERAGED_FORMS = 128  # the most strongly linked, for the mean vector of each kind of link


@dataclass(frozen=True)
class Word:
    """Any word or phrase, in the table or not."""

    forms: Forms  # of one row
    vector: Vectors


@dataclass(frozen=True)
class Clues:
    """What the table says of a target in one part of speech."""

    part: int
    facts: Floats
    vector: Floats
    means: Floats  # [kind of link, component]: where its linked forms lie
    entries: NDArray[Any]  # those that it is linked to, in order
    strengths: Floats  # [entry, kind of link], with a last row of zeros
    rows: NDArray[np.intp]  # the forms of those entries
    row_strengths: Floats
    own_rows: NDArray[np.intp]

    def strengths_for(self, entries: NDArray[np.int32]) -> Floats:
        """As [form, kind of link], from the forms' `entries`."""
        return _strengths_for(entries[:, self.part], self.entries, self.strengths)


class Table:
    def __init__(self, stored: Stored, toolkit: Toolkit, tokenizer: WordPieces) -> None:
        self._toolkit, self._tokenizer = toolkit, tokenizer
        folder = table_folder(stored, toolkit, tokenizer)
        self.names = (folder / "names.txt").read_bytes().decode().split("\n")
        self._numbers = dict(zip(self.names, range(len(self.names)), strict=True))
        self.forms = Forms(**map_arrays(folder / "forms"))
        self.vectors = Vectors(**map_arrays(folder / "vectors"))
        self._links, self._by_entry = (map_arrays(folder / name) for name in ("links", "by_entry"))
        self._thesaurus = Thesaurus(map_arrays(folder / "thesaurus"))
        self.word = lru_cache(maxsize=10_000)(self._word)
        self.forms_of = lru_cache(maxsize=100_000)(self._forms_of)
        self.set_phrases = frozenset((folder / "phrases.txt").read_bytes().decode().splitlines())
        self.clues = lru_cache(maxsize=500)(self.find_clues)

    def __len__(self) -> int:
        return len(self.forms.kind)

    def row(self, word: str) -> int | None:
        number = self._numbers.get(word, len(self))
        return number if number < len(self) else None

    def rows_of(self, entries: NDArray[Any]) -> NDArray[np.intp]:
        """The forms of these entries."""
        entries, starts = entries[entries != NO_ENTRY], self._by_entry["starts"]
        return np.unique(self._by_entry["rows"][spread(starts[entries], starts[entries + 1])])

    def are_linked(self, lemma: str, part: int, rows: Sequence[int]) -> Any:
        """For each of these forms, whether WordNet links the lemma to it."""
        entry, starts = self._entry(lemma, part), self._links["starts"]
        linked = self._links["entries"][starts[entry] : starts[entry + 1]]
        return np.isin(self.forms.entries[rows, part], linked).any(1)

    def _entry(self, lemma: str, part: int) -> int:
        return self._numbers[lemma] * len(PARTS) + part if lemma in self._numbers else NO_ENTRY

    def _forms_of(self, lemma: str, tag: str, only_that_tag: bool) -> list[str]:
        """Those that the table has, and any others that suit the tag."""
        part, bit = PART_OF_TAG[tag], form_arrays.tag_bit(tag)
        entry, starts = self._entry(lemma, part), self._by_entry["starts"]
        rows = self._by_entry["rows"][starts[entry] : starts[entry + 1]]
        tags = np.bitwise_or.reduce(self.forms.tags[rows, part], 1)
        if len(rows) and not tags.any():  # a word of another kind, such as `before`
            return [lemma]
        listed = [self.names[row] for row in (rows[tags & bit > 0] if only_that_tag else rows)]
        return list(dict.fromkeys([*listed, *possible_forms(lemma, tag, self._toolkit.wordnet)]))

    def lemmas(self, rows: Any, tag: str) -> list[str]:
        """Beside a past tense `found` is `find`, and beside a base form it is itself."""
        part = PART_OF_TAG[tag]
        first, second = (self.forms.tags[rows, part] & form_arrays.tag_bit(tag) > 0).T
        entries = self.forms.entries[rows, part, (second & ~first).astype(np.intp)]
        return [self.names[number] for number in (entries // len(PARTS)).tolist()]

    def find_clues(self, word: str, part: int, left_out: Sequence[int] = ()) -> Clues:
        own = self.word(word)
        entries = own.forms.entries[0, part]
        entries, starts = entries[entries != NO_ENTRY], self._links["starts"]
        places = spread(starts[entries], starts[entries + 1])
        links, counts = self._thesaurus.links(entries, left_out)
        others = [self._links["entries"][places], *(each for each, _, _ in links)]
        kinds = [self._links["kinds"][places]]
        kinds += [np.full(len(each), len(RELATIONS) + kind) for each, kind, _ in links]
        values = np.concatenate([self._links["values"][places], *(each for *_, each in links)])
        linked, where = np.unique(np.concatenate(others), return_inverse=True)
        strengths = np.zeros((len(linked) + 1, len(LINKS)), np.float32)
        np.maximum.at(strengths, (where, np.concatenate(kinds)), values.astype(np.float32))

        own_rows, rows = self.rows_of(own.forms.entries.ravel()), self.rows_of(linked)
        rows = np.setdiff1d(rows, own_rows, assume_unique=True)
        row_strengths = _strengths_for(self.forms.entries[rows, part], linked, strengths)
        nearest = highest(row_strengths.sum(1), np.ones(len(rows), np.bool_), AVERAGED_FORMS)
        means = (row_strengths[nearest] ** 2).T @ self.vectors[rows[nearest]].floats()
        means[:, -len(TAGS) - 1 :] = 0
        vector = own.vector.floats()[0]
        vector[-len(TAGS) :] = form_arrays.tag_columns(
            np.bitwise_or.reduce(own.forms.tags[0, part])
        )
        facts = [*np.eye(len(PARTS))[part], own.forms.zipf[0], " " in word, *np.log1p(counts) / 2]
        described = (np.array(facts, np.float32), vector, unit(means))
        return Clues(part, *described, linked, strengths, rows, row_strengths, own_rows)

    def _word(self, word: str) -> Word:
        if (row := self.row(word)) is not None:
            return Word(self.forms[[row]], self.vectors[[row]])
        read = [form_arrays.read_form(word, self._toolkit.wordnet)]
        forms = form_arrays.describe([word], read, self._numbers, self._tokenizer)
        return Word(
            forms,
            Vectors.of(form_arrays.vectors_of(forms, embed([word], self._toolkit), np.ones(1))),
        )


def _strengths_for(wanted: NDArray[np.int32], entries: NDArray[Any], strengths: Floats) -> Floats:
    places = np.searchsorted(entries, wanted)
    is_linked = np.append(entries, NO_ENTRY)[places] == wanted
    found: Floats = strengths[np.where(is_linked, places, -1)].max(1)
    return found
