"""How much two words' substitutes overlap, and their senses."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit


def substitute_profile(lemma: str, scored: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Each substitute's confidence, from its log-odds. A word is sure to stand for itself."""
    return {word: 1 / (1 + math.exp(-score)) for word, score in scored} | {lemma: 1.0}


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
