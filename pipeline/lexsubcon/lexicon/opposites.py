"""Which words are opposites: by WordNet, and by a table that benchmarks/opposites.py makes."""

from collections.abc import Iterable
from functools import cache, lru_cache

from lexsubcon.core.locations import RESOURCES
from lexsubcon.lexicon.wordnet import Synset, WordNet

TABLE = RESOURCES / "opposites.tsv"
TABLED_PARTS = ("v", "a", "r")  # for nouns, its method finds too many good substitutes


def tabled(lemma: str) -> list[str]:
    return _table().get(lemma, "").split()


@cache
def _table() -> dict[str, str]:
    return dict(line.split("\t") for line in TABLE.read_text("utf-8").splitlines())


class Opposites:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._known = lru_cache(maxsize=1_000)(self.of)

    def hold(self, lemma: str, other: str, pos: str) -> bool:
        """`other` may be an inflected form."""
        is_entry = self._wordnet.has(other, pos)
        entry = other if is_entry else self._wordnet.lemmatise(other, pos)
        return not self._known(lemma, pos).isdisjoint([other, entry])

    def of(self, lemma: str, pos: str) -> set[str]:
        """In some sense, and in none synonyms: `wicked` is both to `good`.

        An adjective like `chilly` has its antonym through the head of its cluster, `cold`.
        """
        senses = self._wordnet.senses(lemma, pos)
        own = senses + self._follow(senses, "hypernyms")
        own += self._follow(_satellites(own), "similar")
        opposed = self._follow(own, "antonyms")
        opposed += _satellites(self._follow(opposed, "similar"))
        words = {word for each in opposed for word in each.lemmas}
        words.update(tabled(lemma) if pos in TABLED_PARTS else ())
        if pos == "v":  # `pay` of `pay cash`
            words |= {
                w.split()[0] for each in self._follow(senses, "antonyms") for w in each.lemmas
            }
        return words.difference(*(sense.lemmas for sense in senses))

    def _follow(self, synsets: Iterable[Synset], link: str) -> list[Synset]:
        return [self._wordnet.synset(name) for each in synsets for name in getattr(each, link)]


def _satellites(synsets: Iterable[Synset]) -> list[Synset]:
    return [each for each in synsets if ".s." in each.name]
