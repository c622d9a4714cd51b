"""How strongly WordNet links each entry to others, in a few ways."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.one_pass.forms import PARTS

RELATIONS = (
    *("synonym", "hypernym", "similar", "usual synonym", "usual hypernym", "usual similar"),
    *("hyponym", "antonym", "sister", "in definition", "defined by", "in phrase"),
)
MOST_LINKS = 80  # of one kind, for one entry
MOST_SISTERS = 40  # a larger family says little
FUNCTION_WORD_ZIPF = 6.3
WORD = re.compile("[a-z]+")
REMARK = re.compile(r"\([^()]*\)")


def link_entries(
    wordnet: WordNet, numbers: Mapping[str, int], proposed: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    """Entry `e` has the links from `starts[e]` to `starts[e + 1]`, all to `proposed` entries."""
    owners, entries, kinds, values = [], [], [], []
    for kind, matrix in enumerate(_matrices(wordnet, numbers)):
        links = matrix.multiply(proposed[None]).tocoo()
        links.eliminate_zeros()
        order = np.lexsort((links.col, -links.data, links.row))
        rows = links.row[order]
        kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < MOST_LINKS]
        owners.append(links.row[kept])
        entries.append(links.col[kept].astype(np.int32))
        kinds.append(np.full(len(kept), kind, np.int8))
        values.append((np.minimum(links.data[kept], 1) ** 0.4).astype(np.float16))
    order = np.argsort(owner := np.concatenate(owners), kind="stable")
    columns = {"entries": entries, "kinds": kinds, "values": values}
    starts = np.searchsorted(owner[order], np.arange(len(proposed) + 1)).astype(np.int32)
    return {"starts": starts} | {
        name: np.concatenate(each)[order] for name, each in columns.items()
    }


def _matrices(wordnet: WordNet, numbers: Mapping[str, int]) -> Iterator[Any]:
    """For each of RELATIONS, [entry, entry]: the chance that a use of the first has that link."""
    from scipy import sparse  # slow to import

    table, size = wordnet.table, len(numbers) * len(PARTS)
    places = {name: place for place, name in enumerate(table["name"])}

    def matrix(cells: Iterable[tuple[int, int, float]], *shape: int) -> Any:
        rows, columns, values = zip(*cells, strict=True)
        return sparse.csr_array((np.array(values, np.float32), (rows, columns)), shape)

    def linked(column: str) -> Any:
        lists = enumerate(table[column].to_list())
        cells = ((own, places[name], 1) for own, names in lists for name in names)
        return matrix(cells, len(places), len(places))

    def entry(lemma: str, pos: str) -> int:
        return numbers[lemma] * len(PARTS) + PARTS.index(pos)

    @cache
    def lemma_of(word: str, pos: str) -> str | None:
        return wordnet.lemmatise(word, pos) if zipf(word) < FUNCTION_WORD_ZIPF else None

    def defining() -> Iterator[tuple[int, int, float]]:
        for own, (pos, definition) in enumerate(table["pos", "definition"].iter_rows()):
            for clause in REMARK.sub("", definition).split(";"):
                lemmas = filter(None, (lemma_of(word, pos) for word in WORD.findall(clause)))
                yield from ((own, entry(w, pos), 1 / n) for n, w in enumerate(lemmas, start=1))

    def within() -> Iterator[tuple[int, int, float]]:
        for phrase in filter(lambda name: not name.isalpha(), numbers):
            for word in filter(numbers.__contains__, WORD.findall(phrase)):
                yield from ((entry(word, pos), entry(phrase, pos), 1) for pos in inflection.TAGS)

    synsets = enumerate(table["lemmas", "counts", "pos"].iter_rows())
    counts = matrix(
        (
            (entry(lemma, pos), own, count + 1)
            for own, (lemmas, uses, pos) in synsets
            for lemma, count in zip(lemmas, uses, strict=True)
        ),
        size,
        len(places),
    )
    senses = sparse.diags_array(1 / np.maximum(counts.sum(1), 1)) @ counts
    members = counts.sign().T
    up, down, similar, opposed = map(linked, ("hypernyms", "hyponyms", "similar", "antonyms"))
    near = [senses, senses @ up, senses @ similar]
    yield from (each @ members for each in near)
    yield from (each @ senses.T for each in near)
    yield senses @ down @ members
    same = sparse.eye_array(len(places)) + similar
    yield senses @ same @ opposed @ same @ members
    small = sparse.diags_array((down.sum(1) <= MOST_SISTERS).astype(np.float32))
    sisters = up @ small @ down
    yield senses @ (sisters - sparse.diags_array(sisters.diagonal())) @ senses.T
    defined = senses @ matrix(defining(), len(places), size)
    yield from (defined, defined.T)
    inside = matrix(within(), size, size)
    yield inside + inside.T
