"""What is known of written words and phrases out of context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.readings import likely_readings
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.wordpieces import WordPieces

PARTS = tuple(inflection.TAGS)
TAGS = tuple(tag for own in inflection.TAGS.values() for tag in own)
PART_OF_TAG = {tag: PARTS.index(pos) for pos, own in inflection.TAGS.items() for tag in own}
MOST_PIECES = 4
KINDS = 2 * MOST_PIECES  # by a form's number of pieces, and whether it is a phrase
MOST_LEMMAS = 2  # for one part of speech, as `found` has
NO_ENTRY = -1
USUAL_ZIPF = 4.0
# Beside the components of a unit vector, which are rounded to bytes along with them.
TAG_SIZE, COUNT_SIZE = 0.15, 0.04

Lemmas = Sequence[Sequence[tuple[str, int]]]  # for each part of speech: lemmas, with tags as bits


@dataclass(frozen=True)
class Forms:
    """An entry is a lemma in one part of speech: its name's number times 4, plus the part's."""

    pieces: NDArray[np.int32]  # [piece, form], padded with the first
    kind: NDArray[np.int8]
    zipf: Floats  # less the usual one
    entries: NDArray[np.int32]  # [form, part of speech, lemma]
    tags: NDArray[np.int16]  # of each entry, as bits; none if the dictionaries lack it
    uses: Floats  # [form, part of speech], in SemCor

    def __getitem__(self, rows: Any) -> Self:
        columns = {name: each[rows] for name, each in vars(self).items() if name != "pieces"}
        return type(self)(pieces=self.pieces[:, rows], **columns)


def tag_bit(tag: str) -> int:
    return 1 << TAGS.index(tag)


def read_form(word: str, wordnet: WordNet) -> tuple[Lemmas, list[float]]:
    """Its lemmas and its uses. In a part of speech that it lacks, it is its own lemma."""
    lemmas, uses = [dict[str, int]() for _ in PARTS], [0.0] * len(PARTS)
    for each, count in sorted(likely_readings(word, wordnet).items(), key=lambda pair: -pair[1]):
        part = PARTS.index(each.pos)
        lemmas[part][each.lemma] = lemmas[part].get(each.lemma, 0) | tag_bit(each.tag)
        uses[part] = max(uses[part], count)
    return [list(own.items())[:MOST_LEMMAS] or [(word, 0)] for own in lemmas], uses


def describe(
    words: Sequence[str],
    read: Sequence[tuple[Lemmas, list[float]]],
    numbers: Mapping[str, int],
    tokenizer: WordPieces,
) -> Forms:
    """`read` has what `read_form` says of each word, and `numbers` the lemmas' numbers."""
    entries = np.full((len(words), len(PARTS), MOST_LEMMAS), NO_ENTRY, np.int32)
    tags = np.zeros(entries.shape, np.int16)
    for row, (lemmas, _) in enumerate(read):
        for part, own in enumerate(lemmas):
            for place, (lemma, bits) in enumerate(own):
                tags[row, part, place] = bits
                if lemma in numbers:
                    entries[row, part, place] = numbers[lemma] * len(PARTS) + part
    pieces = [ids[:MOST_PIECES] for ids in tokenizer.pieces(words)]
    kinds = [len(ids) - 1 + MOST_PIECES * (" " in w) for ids, w in zip(pieces, words, strict=True)]
    padded = [ids + ids[:1] * (MOST_PIECES - len(ids)) for ids in pieces]
    return Forms(
        np.ascontiguousarray(np.array(padded, np.int32).T),
        np.array(kinds, np.int8),
        np.array([zipf(word) - USUAL_ZIPF for word in words], np.float32),
        entries,
        tags,
        np.array([uses for _, uses in read], np.float32),
    )


def tag_columns(bits: NDArray[np.int16]) -> Floats:
    columns: Floats = (bits[..., None] >> np.arange(len(TAGS)) & 1) * np.float32(TAG_SIZE)
    return columns.astype(np.float32)


def vectors_of(forms: Forms, meanings: Floats, popularity: NDArray[Any]) -> Floats:
    """A word vector, then how often the form was a label, then its tags.

    One use counts as none, or a training item's own labels would stand out.
    """
    counts = np.log(np.maximum(popularity, 1))[:, None] * COUNT_SIZE
    tags = tag_columns(np.bitwise_or.reduce(forms.tags, (1, 2)))
    return np.hstack([meanings, counts, tags], dtype=np.float32)
