"""Every measure that one transformer gives: from its states, and from its input embeddings."""

from collections.abc import Sequence

import numpy as np

from lexsubcon.core.progress import chunks
from lexsubcon.core.vectors import Floats
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.similarity.contexts import Pair
from lexsubcon.similarity.cosines import Cosines
from lexsubcon.similarity.static_vectors import measure_vectors, needed_words

CONTEXTS_PER_CHUNK = 128


def measure(
    pairs: Sequence[Pair], language: str, toolkit: Toolkit, *, model: str
) -> dict[str, Floats]:
    encoder = toolkit.fast_model(model, WordEncoder)
    cosines = Cosines(encoder, language)
    contexts = [each for pair in pairs for each in pair.contexts]
    parts = list(map(cosines.measure, chunks(contexts, CONTEXTS_PER_CHUNK, f"{model}, {language}")))
    vectors = {word: encoder.static(word) for word in needed_words(pairs, language)}
    in_context = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return in_context | measure_vectors(pairs, language, vectors)
