"""How much two words' substitutes overlap, and their senses."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit

# The cosine of square roots is the Bhattacharyya coefficient, here of square-rooted probabilities.
FLATTENING = 0.25


def substitute_profile(lemma: str, scores: Mapping[str, float]) -> dict[str, float]:
    """From log-probabilities, which are flattened. A word is its own best substitute."""
    known = {**scores, lemma: max(scores.values(), default=0.0)}
    return {word: math.exp(FLATTENING * score) for word, score in known.items()}


def substitute_overlap(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    words = sorted({*first, *second})
    profiles = np.array([[each.get(word, 0) for word in words] for each in (first, second)])
    return float(dots(*unit(profiles)))


def sense_overlap(*words: Sequence[tuple[Floats, float]]) -> float:
    """From each word's gloss vectors with their probabilities. 0 if WordNet lacks a word."""
    if not all(words):
        return 0.0
    meanings = [np.sum([share * gloss for gloss, share in senses], axis=0) for senses in words]
    return float(dots(*unit(np.stack(meanings))))
