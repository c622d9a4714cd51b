"""fastText and Word2Vec files, in their makers' formats."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats


def require_gensim() -> None:
    if not find_spec("gensim"):
        raise LexSubConError(
            "fastText and Word2Vec files are read by gensim, which is not installed, as it has no "
            "wheel for Python 3.14: use Python 3.11 to 3.13, or leave out those files"
        )


def read_vectors(path: Path, kind: str, words: Iterable[str]) -> dict[str, Floats]:
    """Those of `words` that the file knows. `kind` is fasttext or word2vec."""
    require_gensim()
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    binary = path.name.lower().removesuffix(".gz").endswith(".bin")
    try:
        if binary and kind == "fasttext":
            vectors = load_facebook_vectors(str(path))
        else:
            # Published files have words that were cut off in the middle of a character.
            vectors = KeyedVectors.load_word2vec_format(
                str(path), binary=binary, unicode_errors="replace"
            )
    except Exception as error:  # gensim lets every error of its parsers through
        reason = f"{type(error).__name__}: {str(error)[:100]!r}"
        raise LexSubConError(
            f"{path} is not a {kind} file in {'binary' if binary else 'text'} format, "
            f"or is cut short ({reason})"
        ) from error
    found = {word: np.array(vectors[word]) for word in words if word in vectors}
    if not found:
        raise LexSubConError(f"{path} has none of the texts' words: is it for this language?")
    for word, vector in found.items():
        if not np.isfinite(vector).all():
            raise LexSubConError(f"{path}: the vector of {word!r} is not all numbers")
    return found
