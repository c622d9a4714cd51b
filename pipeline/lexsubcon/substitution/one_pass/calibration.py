"""Fits the confidence to judged answers that were not trained on, and measures the model."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lexsubcon.core.progress import chunks
from lexsubcon.core.queries import Target
from lexsubcon.models.adapter_files import STORED, read_arrays, write_arrays
from lexsubcon.substitution.one_pass.corpus import Lesson, Mark
from lexsubcon.substitution.one_pass.model import CALIBRATION, TARGETS_AT_ONCE, OnePass
from lexsubcon.substitution.one_pass.prediction import Prediction

ANSWERS_READ = 6  # of each target: further down, a judged word is more often one that was added
PENALTY = 0.01
SCORE = 1  # its place in a prediction's evidence
LEAST_SLOPE = 0.01  # so the confidence keeps the scores' order
CONFIDENT = 0.5


def calibrate(model: OnePass, held_out: Sequence[Lesson], adapter: Path) -> dict[str, Any]:
    """Adds a logistic regression to the adapter's file, and returns the held-out figures."""
    hits, answers = [], []
    for mark, prediction in _predicted(model, held_out):
        rows = list(islice(prediction.ranked(), ANSWERS_READ))
        words = [model.table.names[row] for row in rows]
        hits += [words[0] in mark.right] * bool(mark.right)
        if mark.wrong is not None:
            answers += [
                (prediction.evidence(prediction.score_at(row)), word in mark.right, row == rows[0])
                for row, word in zip(rows, words, strict=True)
                if word in mark.right or word in mark.wrong or not mark.right
            ]
    evidence, is_usable, is_first = map(np.array, zip(*answers, strict=True))
    weights = _fit(evidence, is_usable)
    write_arrays(adapter, read_arrays(adapter) | {STORED + CALIBRATION: weights})
    is_confident = expit(evidence @ weights) >= CONFIDENT
    return {
        "targets": len(hits),
        "first_is_labelled": _percent(hits),
        "judged_answers": len(answers),
        "first_is_confident": _percent(is_confident[is_first]),
        "confident_first_is_usable": _percent(is_usable[is_first & is_confident]),
    }


def _predicted(model: OnePass, lessons: Sequence[Lesson]) -> Iterator[tuple[Mark, Prediction]]:
    marks = [(Target(e.text, mark.start, mark.end), mark) for e in lessons for mark in e.marks]
    for chunk in chunks(marks, TARGETS_AT_ONCE, "held-out targets"):
        predictions = model.predict([target for target, _ in chunk])
        yield from zip((mark for _, mark in chunk), predictions, strict=True)


def _fit(evidence: Any, is_usable: Any) -> Any:
    def loss(weights: Any) -> tuple[float, Any]:
        odds = evidence @ weights
        value = (np.logaddexp(0, odds) - is_usable * odds).sum() + PENALTY * weights @ weights
        return value, (expit(odds) - is_usable) @ evidence + 2 * PENALTY * weights

    bounds = [(LEAST_SLOPE if n == SCORE else None, None) for n in range(evidence.shape[1])]
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x


def _percent(flags: Any) -> float | None:
    return round(100 * float(np.mean(flags)), 1) if len(flags) else None
