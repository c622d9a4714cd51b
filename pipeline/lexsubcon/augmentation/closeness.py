"""Whether a substitute that suits its sentence is also close enough to keep a class label.

Both limits were chosen on LS07 trial and CoInCo dev: see docs/augment.md.
"""

from collections.abc import Sequence
from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexsubcon.augmentation.contrasts import contrasts
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.suggestions import Substitute, Suggestion

VALENCE_GAP = 0.5  # on VADER's scale of -4 to 4, where a word that it lacks has 0
LEAST_COSINE = 0.45  # of the two words, each alone


def close_ones(
    found: Suggestion, substitutes: Sequence[Substitute], engine: Engine
) -> list[Substitute]:
    own = _valence(found.target, found.lemma)
    alike = [
        each
        for each in substitutes
        if round(abs(_valence(each.word, each.lemma) - own), 2) < VALENCE_GAP
        and not contrasts(found.lemma, each.lemma, found.pos, engine.wordnet)
    ]
    if not alike:
        return []
    vectors = engine.embed([found.target, *(each.word for each in alike)])
    return [each for each in alike if vectors[each.word] @ vectors[found.target] > LEAST_COSINE]


def _valence(word: str, lemma: str) -> float:
    return _valences().get(word.lower(), _valences().get(lemma, 0))


@cache
def _valences() -> dict[str, float]:
    return dict(SentimentIntensityAnalyzer().lexicon)
