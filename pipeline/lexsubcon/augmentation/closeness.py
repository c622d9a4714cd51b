"""Whether a substitute that suits its sentence is also close enough to keep a class label.

Both limits were chosen on LS07 trial and CoInCo dev: see docs/augment.md.
"""

from collections.abc import Sequence
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexsubcon.augmentation.contrasts import contrasts
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.suggestions import Substitute, Suggestion

VALENCE_GAP = 0.5  # on VADER's scale of -4 to 4, where a word that it lacks has 0


def close_ones(
    found: Suggestion, substitutes: Sequence[Substitute], wordnet: WordNet
) -> list[Substitute]:
    own = _valence(found.target, found.lemma)
    return [
        each
        for each in substitutes
        if round(abs(_valence(each.word, each.lemma) - own), 2) < VALENCE_GAP
        and not contrasts(found.lemma, each.lemma, found.pos, wordnet)
    ]


def _valence(word: str, lemma: str) -> float:
    return _valences().get(word.lower(), _valences().get(lemma, 0))


@cache
def _valences() -> dict[str, float]:
    return dict(SentimentIntensityAnalyzer().lexicon)
