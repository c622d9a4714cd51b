"""Searches the common words for those that might replace the target."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats, highest, unit
from lexsubcon.substitution.candidates.wide_relations import Neighbourhood
from lexsubcon.substitution.candidates.word_table import Vocabulary, Words

BLEND = {"concat": 0.6, "mix": 0.4, "embedding": 12.0}
# How many words each score adds, besides the blend's.
QUOTAS = {"concat": 20, "mix": 20, "embedding": 15, "meaning": 25, "like_best": 25}
BEST_WORDS = 8
RELATIONS = ("synonym", "hypernym", "similar", "kin", "hyponym")


def likeness(words: Words, targets: Words) -> list[dict[str, Floats]]:
    """For each target, the scores that don't depend on its sentence."""
    embedding = words.embedding.dots_with_each(targets.embedding.floats())
    meaning = words.vector.dots_with_each(targets.vector.floats())
    return [{"embedding": e, "meaning": m} for e, m in zip(embedding, meaning, strict=True)]


class Search:
    """Scores words for one target. Only the vocabulary sets the scale, never a given word."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        target: Words,
        own_forms: set[str],
        readings: Mapping[str, Floats],
        alike: Mapping[str, Floats],
    ) -> None:
        """`alike` is the vocabulary's `likeness`."""
        self._vocabulary, self._target, self._readings = vocabulary, target, readings
        words = vocabulary.words
        self._allowed = vocabulary.others(own_forms)
        # `spectacles` is an entry in the plural, and a synonym only of others like it.
        self._allowed_synonyms = vocabulary.others(own_forms, not target.is_base_form[0])
        self._scores = self._direct_scores(words, alike)
        best = self._top("blend", BEST_WORDS)
        weights = np.exp((self._scores["blend"][best] - self._scores["blend"][best[0]]) / 2)
        self._centre = unit(np.einsum("w,wd->d", weights, words.vector[best].floats()))
        self._scores["like_best"] = words.vector.dots(self._centre)
        self.highest = {name: each[self._allowed].max() for name, each in self._scores.items()}

    def scores(self, words: Words) -> dict[str, Floats]:
        """-inf where the masked LM has no single token for a word."""
        direct = self._direct_scores(words, *likeness(words, self._target))
        return direct | {"like_best": words.vector.dots(self._centre)}

    def propose(self, count: int, neighbourhood: Neighbourhood) -> dict[str, str]:
        """Lemmas, each with the first source that offers it."""
        offers = {}
        for relation in RELATIONS:
            related = self._vocabulary.in_synsets(neighbourhood.synsets(relation))
            related &= self._allowed_synonyms if relation == "synonym" else self._allowed
            if relation == "hyponym":  # there can be thousands, so only the masked LM's words
                related &= np.isfinite(self._scores["blend"])
            offers[relation] = np.flatnonzero(related)
        offers |= {name: self._top(name, size) for name, size in {"blend": count, **QUOTAS}.items()}
        sources: dict[str, str] = {}
        for source, rows in offers.items():
            for lemma in self._vocabulary.words.lemma[rows]:
                sources.setdefault(lemma, source)
        return sources

    def _direct_scores(self, words: Words, alike: Mapping[str, Floats]) -> dict[str, Floats]:
        forms = np.ascontiguousarray(words.form_tokens.T)
        scores = {name: reading.take(forms).max(0) for name, reading in self._readings.items()}
        scores |= alike
        scores["blend"] = np.sum([weight * scores[name] for name, weight in BLEND.items()], axis=0)
        return scores

    def _top(self, name: str, count: int) -> NDArray[np.intp]:
        scores = self._scores[name]
        # By input embedding, a phrase would come close just by holding the target.
        usable = np.isfinite(self._scores["blend" if name == "embedding" else name])
        return highest(scores, self._allowed & usable, count)
