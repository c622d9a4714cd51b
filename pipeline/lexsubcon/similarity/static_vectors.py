"""What the paper does with context-free vectors: A1[2], A1[3], and a benchmark for A2."""

from collections.abc import Mapping, Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.similarity.contexts import Context, Pair
from lexsubcon.similarity.count_centroids import signs
from lexsubcon.similarity.words import content_words

DISTANCE_DIVISOR = 10
Vectors = Mapping[str, Floats]


def needed_words(pairs: Sequence[Pair], language: str) -> set[str]:
    words = {lemma for pair in pairs for lemma in pair.lemmas}
    for context in (each for pair in pairs for each in pair.contexts):
        words.update(context.words, content_words(context.text, language))
    return {word.lower() for word in words}


def measure_vectors(pairs: Sequence[Pair], language: str, vectors: Vectors) -> dict[str, Floats]:
    """Words without a vector are left out. Where that leaves nothing, the measure is 0."""
    single, multi = np.concatenate([_shifts(pair, language, vectors) for pair in pairs], axis=1)
    static = np.array([_cosine(each, vectors) for pair in pairs for each in pair.contexts])
    return {"centroid_shift": single, "multi_centroid_shift": multi, "static": static}


def _shifts(pair: Pair, language: str, vectors: Vectors) -> Floats:
    """[method, context]"""
    words = _known(pair.lemmas, vectors)
    contexts = [_known(content_words(each.text, language), vectors) for each in pair.contexts]
    if not all(map(len, (words, *contexts))):
        return np.zeros((2, 2))
    centroids = np.stack([each.mean(0) for each in contexts])
    to_each_word = np.linalg.norm(centroids[:, None] - words, axis=-1).sum(1)
    to_pair = np.linalg.norm(centroids - words.mean(0), axis=-1)
    return np.stack(
        [signs(to_each_word) * dots(*unit(centroids)), signs(to_pair) * to_pair / DISTANCE_DIVISOR]
    )


def _cosine(context: Context, vectors: Vectors) -> float:
    words = _known(context.words, vectors)
    return float(dots(*unit(words))) if len(words) == 2 else 0.0


def _known(words: Sequence[str], vectors: Vectors) -> Floats:
    return np.array([vectors[word] for word in map(str.lower, words) if word in vectors], float)
