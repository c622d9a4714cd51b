"""The trained model: it reads each sentence once, and predicts for all the targets in it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from lexsubcon.core.instances import Span
from lexsubcon.core.threads import one_blas_thread
from lexsubcon.core.vectors import Floats, log_sum_exp
from lexsubcon.models.adapter_files import read_stored
from lexsubcon.models.runners import open_encoder
from lexsubcon.models.sequences import Encoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.one_pass import head
from lexsubcon.substitution.one_pass.corpus import plain
from lexsubcon.substitution.one_pass.forms import PARTS
from lexsubcon.substitution.one_pass.prediction import Prediction, Scorer
from lexsubcon.substitution.one_pass.questions import ask, passage_around
from lexsubcon.substitution.one_pass.table import Table
from lexsubcon.substitution.one_pass.table_files import ROLE

TARGETS_AT_ONCE, TARGETS_DECODED_AT_ONCE = 128, 32
CALIBRATION = "calibration"


class Place(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def pos(self) -> str | None: ...


class OnePass:
    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit, stored = toolkit, read_stored(toolkit.files[f"adapters/{ROLE}"])
        self._encoder = toolkit.adapted_model(ROLE, _open_encoder)
        calibration = stored.pop(CALIBRATION, None)
        pieces = WordPieces(self._encoder.tokenizer, self._encoder.max_tokens)
        self.table = Table(stored, toolkit, pieces)
        self._scorer = Scorer(self.table, self._encoder.head, calibration)

    def predict(self, places: Sequence[Place]) -> list[Prediction]:
        """A prediction takes half a megabyte, so ask for no more than TARGETS_AT_ONCE."""
        states = self._states(places)
        # In fp32 on a CPU, a batch would show in a score's last bits.
        is_alone = (self._toolkit.device, self._toolkit.precision) == ("cpu", "fp32")
        size = 1 if is_alone else TARGETS_DECODED_AT_ONCE
        groups = [slice(first, first + size) for first in range(0, len(places), size)]
        with one_blas_thread():
            found = self._toolkit.map(lambda own: self._predict(places[own], states[own]), groups)
        return [each for group in found for each in group]

    def _states(self, places: Sequence[Place]) -> list[Floats]:
        """For each target, its mask's state beside its own."""
        passages, keys = defaultdict[str, dict[Span, None]](dict), []
        for each in places:
            first, last = passage_around(each.text, each.start, each.end)
            keys.append((each.text[first:last], (each.start - first, each.end - first)))
            passages[keys[-1][0]][keys[-1][1]] = None
        questions = [
            ask(self._encoder.tokenizer, text, list(own)) for text, own in passages.items()
        ]
        outputs = self._encoder.run([each.sequence for each in questions])
        found = {
            (text, span): np.concatenate(pair)
            for (text, spans), question, layers in zip(
                passages.items(), questions, outputs, strict=True
            )
            for span, pair in zip(spans, question.states(layers[-1]), strict=True)
        }
        return [found[key] for key in keys]

    def _predict(self, places: Sequence[Place], states: Sequence[Floats]) -> list[Prediction]:
        weights, table = self._encoder.head, self.table
        clues, wishes = [], []
        for place, own in zip(places, states, strict=True):
            word = plain(place.text[place.start : place.end])
            parts = head.part_logits(weights, own, head.log_uses(table.word(word).forms.uses[0]))
            known = table.clues(word, PARTS.index(place.pos) if place.pos else int(parts.argmax()))
            clues.append(known)
            wishes.append(head.wish(weights, own, known.facts, known.vector, known.means))
        logits = self._encoder.decode(np.stack([own[: len(own) // 2] for own in states]))
        products = table.vectors.dots_with_each(np.stack([each.vector for each in wishes]))
        return [
            Prediction(self._scorer, known, wish, pieces - log_sum_exp(pieces), own)
            for known, wish, pieces, own in zip(clues, wishes, logits, products, strict=True)
        ]


def one_pass(toolkit: Toolkit) -> OnePass:
    return toolkit.made(OnePass)


def _open_encoder(folder: Path, device: str, precision: str, adapter: Path) -> Encoder:
    return open_encoder(folder, device, precision, predicts=True, adapter=adapter)
