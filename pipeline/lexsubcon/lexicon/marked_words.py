"""Words that say a gender or a faith, or that demean, from a model-labelled list."""

from collections import defaultdict
from functools import cache

from lexsubcon.core.locations import RESOURCES

TABLE = RESOURCES / "marked_words.tsv"
DEMEANING = "demeaning"


def kinds_of(lemma: str, word: str, pos: str) -> set[str]:
    """Such as `female`. The list is of nouns and adjectives: to `man` a desk says no gender."""
    if pos not in ("n", "a"):
        return set()
    return {kind for each in (lemma, word, *lemma.split()) for kind in _kinds().get(each, ())}


@cache
def _kinds() -> dict[str, set[str]]:
    kinds = defaultdict(set)
    for line in TABLE.read_text("utf-8").splitlines()[1:]:
        kind, words = line.split("\t")
        for word in words.split(","):
            kinds[word.strip()].add(kind)
    return kinds
