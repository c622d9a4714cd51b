"""The static measures, from a fastText or Word2Vec file."""

import logging
from collections.abc import Sequence
from pathlib import Path

from lexsubcon.core.vectors import Floats
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.word_vectors import read_vectors
from lexsubcon.similarity.contexts import Pair
from lexsubcon.similarity.static_vectors import measure_vectors, needed_words

logger = logging.getLogger(__name__)


def measure(
    pairs: Sequence[Pair], language: str, toolkit: Toolkit, *, kind: str, path: str
) -> dict[str, Floats]:
    words = needed_words(pairs, language)
    vectors = read_vectors(Path(path), kind, words)
    logger.info("%s knows %d of the texts' %d words", path, len(vectors), len(words))
    return measure_vectors(pairs, language, vectors)
