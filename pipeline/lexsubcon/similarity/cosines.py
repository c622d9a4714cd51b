"""The two words' cosines in a transformer.

Its states crowd into a narrow cone, with a few dimensions that dwarf the rest. Centring undoes that
with the mean and deviation of a fixed reference text, so a rating depends on no other input.
"""

from collections.abc import Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.similarity.contexts import Context
from lexsubcon.similarity.data_files import reference_file
from lexsubcon.similarity.words import content_spans

SMALLEST_DEVIATION = 1e-6


class Cosines:
    def __init__(self, encoder: WordEncoder, language: str) -> None:
        self._encoder = encoder
        texts = reference_file(language).read_text(encoding="utf-8").splitlines()
        reference = [Context(text, tuple(content_spans(text, language))) for text in texts]
        self._centre_in_text = _Centre(self._in_text(reference))
        self._centre_alone = _Centre(self._alone(reference))

    def measure(self, contexts: Sequence[Context]) -> dict[str, Floats]:
        in_text, alone = np.stack(self._in_text(contexts)), np.stack(self._alone(contexts))
        plain = _cosines(in_text)
        upper = slice(plain.shape[1] // 2 + 1, None)  # of 12 layers and the input: 7 to 12
        return {
            "cosine": plain[:, upper].mean(1),
            "centred": _cosines(self._centre_in_text(in_text))[:, upper].mean(1),
            "alone": _cosines(self._centre_alone(alone))[:, upper].mean(1),
            "top": plain[:, -1],
            "layer0": plain[:, 0],
        }

    def _in_text(self, contexts: Sequence[Context]) -> list[Floats]:
        return self._encoder.states([(each.text, each.spans) for each in contexts])

    def _alone(self, contexts: Sequence[Context]) -> list[Floats]:
        """Like `_in_text`, with each word as a text of its own."""
        words = sorted({word.lower() for each in contexts for word in each.words})
        encoded = self._encoder.states([(word, [(0, len(word))]) for word in words])
        states = dict(zip(words, encoded, strict=True))
        return [np.concatenate([states[w.lower()] for w in c.words], axis=1) for c in contexts]


class _Centre:
    def __init__(self, reference: Sequence[Floats]) -> None:
        words = np.concatenate(reference, axis=1)
        self._mean = words.mean(1, keepdims=True)
        self._deviation = np.maximum(words.std(1, keepdims=True), SMALLEST_DEVIATION)

    def __call__(self, states: Floats) -> Floats:
        centred: Floats = (states - self._mean) / self._deviation
        return centred


def _cosines(states: Floats) -> Floats:
    """[context, layer, word, width] -> [context, layer]"""
    return dots(unit(states[:, :, 0]), unit(states[:, :, 1])).astype(np.float64)
