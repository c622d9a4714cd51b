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
        self._opposed = lru_cache(maxsize=1_000)(self._find_opposed)

    def hold(self, lemma: str, other: str, pos: str) -> bool:
        """In some sense, and in none synonyms: `wicked` is both to `good`."""
        synsets, words = self._opposed(lemma, pos)
        theirs = (each.name for each in self._with_heads(self._wordnet.senses(other, pos)))
        is_synonym = any(other in sense.lemmas for sense in self._wordnet.senses(lemma, pos))
        return not is_synonym and (other in words or not synsets.isdisjoint(theirs))

    def _find_opposed(self, lemma: str, pos: str) -> tuple[set[str], set[str]]:
        """The names of synsets, and further words."""
        senses = self._wordnet.senses(lemma, pos)
        own = self._with_heads(senses + self._follow(senses, "hypernyms"))
        words = set(tabled(lemma) if pos in TABLED_PARTS else ())
        if pos == "v":  # `pay` of `pay cash`
            words |= {
                w.split()[0] for each in self._follow(senses, "antonyms") for w in each.lemmas
            }
        return {name for each in own for name in each.antonyms}, words

    def _with_heads(self, senses: list[Synset]) -> list[Synset]:
        """An adjective like `chilly` has its antonym through the head of its cluster, `cold`."""
        return senses + self._follow((each for each in senses if ".s." in each.name), "similar")

    def _follow(self, synsets: Iterable[Synset], link: str) -> list[Synset]:
        return [self._wordnet.synset(name) for each in synsets for name in getattr(each, link)]
