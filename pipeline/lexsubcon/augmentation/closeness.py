"""Whether a substitute that suits its sentence is also close enough to keep a class label."""

from collections.abc import Sequence
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.suggestions import Substitute, Suggestion

VALENCE_GAP = 1.5  # on VADER's scale of -4 to 4, where a word that it lacks has 0
MEASURE_TOPICS = ("noun.time", "noun.quantity")


def close_ones(
    found: Suggestion, substitutes: Sequence[Substitute], wordnet: WordNet
) -> list[Substitute]:
    if not substitutes or _is_measure(found.lemma, found.pos, wordnet):
        return []
    own = _valence(found.target, found.lemma)
    return [
        each
        for each in substitutes
        if _are_alike(own, _valence(each.word, each.lemma))
        and not _is_measure(each.lemma, found.pos, wordnet)
    ]


def _is_measure(lemma: str, pos: str, wordnet: WordNet) -> bool:
    """A label may rest on an amount or a date. `yesterday` may be read as an adverb."""
    senses = wordnet.senses(lemma, "n")[:1] if pos in ("n", "r") else []
    return any(sense.topic in MEASURE_TOPICS for sense in senses)


def _are_alike(valence: float, other: float) -> bool:
    return valence * other >= 0 and round(abs(valence - other), 2) < VALENCE_GAP


def _valence(word: str, lemma: str) -> float:
    return _valences().get(word.lower(), _valences().get(lemma, 0))


@cache
def _valences() -> dict[str, float]:
    return dict(SentimentIntensityAnalyzer().lexicon)
