"""The two words' cosines in a transformer.

Its states crowd into a narrow cone, with a few dimensions that dwarf the rest. Centring undoes that
with the mean and deviation of a fixed reference text, so a rating depends on no other input.
"""

from collections.abc import Sequence

import numpy as np

from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.io.files import sha256
from lexsubcon.io.prepared import code_version, map_arrays, prepared, write_arrays
from lexsubcon.models import word_encoder
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.similarity import words
from lexsubcon.similarity.contexts import Context
from lexsubcon.similarity.data_files import reference_file

SMALLEST_DEVIATION = 1e-6


class Cosines:
    def __init__(self, encoder: WordEncoder, language: str) -> None:
        self._encoder = encoder
        self._language = language
        if encoder.prepared is None:
            self._centres = self._measure_reference()
        else:
            code = code_version(__file__, word_encoder.__file__, words.__file__)
            identity = [encoder.prepared.name, sha256(reference_file(language)), code]
            folder = prepared(
                "reference",
                identity,
                lambda draft: write_arrays(draft, self._measure_reference()),
                encoder.prepared,
            )
            self._centres = map_arrays(folder)

    def measure(self, contexts: Sequence[Context]) -> dict[str, Floats]:
        in_text, alone = np.stack(self._in_text(contexts)), np.stack(self._alone(contexts))
        plain = _cosines(in_text)
        upper = slice(plain.shape[1] // 2 + 1, None)  # of 12 layers and the input: 7 to 12
        return {
            "cosine": plain[:, upper].mean(1),
            "centred": _cosines(self._centred("in_text", in_text))[:, upper].mean(1),
            "alone": _cosines(self._centred("alone", alone))[:, upper].mean(1),
            "top": plain[:, -1],
            "layer0": plain[:, 0],
        }

    def _in_text(self, contexts: Sequence[Context]) -> list[Floats]:
        return self._encoder.states([(each.text, each.spans) for each in contexts])

    def _alone(self, contexts: Sequence[Context]) -> list[Floats]:
        """Like `_in_text`, with each word as a text of its own."""
        distinct = sorted({word.lower() for each in contexts for word in each.words})
        encoded = self._encoder.states([(word, [(0, len(word))]) for word in distinct])
        states = dict(zip(distinct, encoded, strict=True))
        return [np.concatenate([states[w.lower()] for w in c.words], axis=1) for c in contexts]

    def _measure_reference(self) -> dict[str, Floats]:
        """For each way to read a word, the mean and the deviation of the reference text's."""
        texts = reference_file(self._language).read_text(encoding="utf-8").splitlines()
        reference = [Context(t, tuple(words.content_spans(t, self._language))) for t in texts]
        centres = {}
        for name, read in (("in_text", self._in_text), ("alone", self._alone)):
            states = np.concatenate(read(reference), axis=1)
            deviation = np.maximum(states.std(1, keepdims=True), SMALLEST_DEVIATION)
            centres[name] = np.stack([states.mean(1, keepdims=True), deviation])
        return centres

    def _centred(self, name: str, states: Floats) -> Floats:
        mean, deviation = self._centres[name]
        centred: Floats = (states - mean) / deviation
        return centred


def _cosines(states: Floats) -> Floats:
    """[context, layer, word, width] -> [context, layer]"""
    return dots(unit(states[:, :, 0]), unit(states[:, :, 1])).astype(np.float64)
