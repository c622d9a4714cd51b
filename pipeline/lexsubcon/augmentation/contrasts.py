"""Pairs of words that suit the same sentences and say different things, by WordNet."""

from lexsubcon.lexicon.wordnet import Synset, WordNet

MEASURE_TOPICS = ("noun.time", "noun.quantity")


def contrasts(lemma: str, other: str, pos: str, wordnet: WordNet) -> bool:
    # `yesterday` may be read as an adverb. Synonyms are no exception: `hour` and `minute` are two.
    if pos in ("n", "r") and any(_is_measure(each, wordnet) for each in (lemma, other)):
        return True
    return _are_siblings(wordnet.senses(lemma, pos), wordnet.senses(other, pos), wordnet)


def _is_measure(lemma: str, wordnet: WordNet) -> bool:
    return any(sense.topic in MEASURE_TOPICS for sense in wordnet.senses(lemma, "n")[:1])


def _are_siblings(own: list[Synset], theirs: list[Synset], wordnet: WordNet) -> bool:
    """Two kinds of one thing, like `silk` and `satin`, of which neither is ever the other."""
    parents = {name for sense in own for name in sense.hypernyms}
    return any(parents.intersection(sense.hypernyms) for sense in theirs) and not (
        _is_kind_of(own, theirs, wordnet) or _is_kind_of(theirs, own, wordnet)
    )


def _is_kind_of(senses: list[Synset], general: list[Synset], wordnet: WordNet) -> bool:
    names = [sense.name for sense in senses]
    for name in names:
        names += [each for each in wordnet.synset(name).hypernyms if each not in names]
    return any(sense.name in names for sense in general)
