"""Which words are opposites. WordNet lists few pairs, so its other links extend them."""

from collections.abc import Iterable
from functools import lru_cache

from lexsubcon.lexicon.wordnet import Synset, WordNet


class Opposites:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._clusters = lru_cache(maxsize=20_000)(self._find_clusters)
        self._distant = lru_cache(maxsize=1_000)(self._find_distant)

    def are_listed(self, lemma: str, other: str, pos: str) -> bool:
        """In some sense, and in none synonyms: `wicked` is both to `good`."""
        opposed = (name for each in self._clusters(lemma, pos) for name in each.antonyms)
        return self._is_among(other, opposed, pos) and not self.are_synonyms(lemma, other, pos)

    def are_distant(self, lemma: str, other: str, pos: str) -> bool:
        """By a longer path, which now and then leads to a harmless word."""
        opposed, heads = self._distant(lemma, pos)
        return other in heads or self._is_among(other, opposed, pos)

    def are_synonyms(self, lemma: str, other: str, pos: str) -> bool:
        return any(other in sense.lemmas for sense in self._wordnet.senses(lemma, pos))

    def _is_among(self, lemma: str, names: Iterable[str], pos: str) -> bool:
        return not {each.name for each in self._clusters(lemma, pos)}.isdisjoint(names)

    def _find_clusters(self, lemma: str, pos: str) -> list[Synset]:
        """An adjective like `chilly` has its antonym through the head of its cluster, `cold`."""
        senses = self._wordnet.senses(lemma, pos)
        return senses + self._follow((each for each in senses if ".s." in each.name), "similar")

    def _find_distant(self, lemma: str, pos: str) -> tuple[set[str], set[str]]:
        """Synsets, and the heads of such phrases as `pay cash`."""
        senses = self._wordnet.senses(lemma, pos)
        opposed = [
            *self._follow(senses, "hypernyms", "antonyms"),
            # `tighten`, `tightening`, `loosening`, `loosen`
            *self._follow(senses[:1], "derived", "antonyms", "derived"),
        ]
        phrases = self._follow(senses, "antonyms") if pos == "v" else []
        heads = {word.split()[0] for each in phrases for word in each.lemmas}
        return {each.name for each in opposed}, heads

    def _follow(self, synsets: Iterable[Synset], *links: str) -> list[Synset]:
        for link in links:
            names = {name for synset in synsets for name in getattr(synset, link)}
            synsets = map(self._wordnet.synset, names)
        return list(synsets)
