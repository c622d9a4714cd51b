"""Words that suit a target's context as well as it does, but are no substitutes for it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.opposites import Opposites
from lexsubcon.lexicon.varieties import respelt
from lexsubcon.lexicon.wordnet import WordNet

STEM_LETTERS = 4


class Decoys:
    """The target's opposites, its other forms and spellings, and words that begin like it."""

    def __init__(self, instance: Instance, wordnet: WordNet) -> None:
        opposites = Opposites(wordnet).of(instance.lemma, instance.pos)
        self._words = opposites | _same_word(instance, wordnet)
        self._stem = instance.lemma[:STEM_LETTERS] if len(instance.lemma) >= STEM_LETTERS else None

    def among(self, lemmas: Iterable[str]) -> NDArray[np.bool_]:
        return np.array([each in self._words or self._has_stem(each) for each in lemmas], np.bool_)

    def _has_stem(self, lemma: str) -> bool:
        """A phrase may well hold it: `succeed in` for `succeed`."""
        return lemma[:STEM_LETTERS] == self._stem and " " not in lemma


def _same_word(instance: Instance, wordnet: WordNet) -> set[str]:
    """In any part of speech: `life` for `lives`, and `good` for `well`."""
    lemma, parts = instance.lemma, inflection.TAGS
    forms = {lemma, instance.target.lower()}
    forms.update(*(inflection.forms(lemma, pos) for pos in parts if wordnet.has(lemma, pos)))
    forms |= {each for form in forms for pos in parts for each in inflection.lemmas(form, pos)}
    return forms | {respelt(form, british) for form in forms for british in (True, False)}
