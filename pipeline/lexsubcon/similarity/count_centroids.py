"""A1[1]: how far each context moves a pair from its SimLex score, by word counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.similarity.contexts import Pair
from lexsubcon.similarity.words import content_words


def measure(pairs: Sequence[Pair], language: str, toolkit: Toolkit) -> dict[str, Floats]:
    return {"shift": np.concatenate([_shifts(pair, language) for pair in pairs])}


def signs(distances: Floats) -> Floats:
    """+1 for the context that is closer to the pair, and -1 for the other. A tie gives 0."""
    if np.isclose(distances[0], distances[1], rtol=1e-9, atol=0):
        return np.zeros(2)
    directions: Floats = np.sign(distances[::-1] - distances)
    return directions


def _shifts(pair: Pair, language: str) -> Floats:
    counters = [Counter(content_words(each.text, language)) for each in pair.contexts]
    if not (vocabulary := sorted(counters[0] | counters[1])):
        return np.zeros(2)
    counts = np.array([[counter[word] for word in vocabulary] for counter in counters], float)
    weights = unit(counts * (np.log(2 / np.count_nonzero(counts, axis=0)) + 1))
    distances = []
    for context, row in zip(pair.contexts, weights, strict=True):
        weight = dict(zip(vocabulary, row, strict=True))
        distances.append(sum(abs(weight.get(w.lower(), 0) - row.mean()) for w in context.words))
    return signs(np.array(distances)) * dots(*unit(counts))
