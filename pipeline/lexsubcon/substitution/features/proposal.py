"""The proposal score: how likely the masked LM finds a candidate after mix-up (equation 3)."""

import math
from collections.abc import Sequence

import polars as pl

from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table


def score(items: Sequence[Item], toolkit: Toolkit, *, scale: str) -> pl.DataFrame:
    scores: list[float] = []
    for item in items:
        (pool,) = item.tables["pool"]
        known = {
            word["lemma"]: word["log_probability"]
            for word in pool["words"]
            if word["log_probability"] is not None
        }
        candidates = [each.lemma for each in item.substitutions]
        scores += SCALES[scale](candidates, known)
    return score_table(items, scores)


def _probabilities(candidates: list[str], known: dict[str, float]) -> list[float]:
    """A softmax over the candidates. One that is outside the vocabulary gets 0."""
    weights = [math.exp(known.get(candidate, -math.inf)) for candidate in candidates]
    total = sum(weights) or 1.0
    return [weight / total for weight in weights]


def _logs(candidates: list[str], known: dict[str, float]) -> list[float]:
    """The log of a softmax over the vocabulary. One that is outside it gets the pool's lowest."""
    lowest = min(known.values(), default=0.0)
    return [known.get(candidate, lowest) for candidate in candidates]


SCALES = {"probability": _probabilities, "log": _logs}
