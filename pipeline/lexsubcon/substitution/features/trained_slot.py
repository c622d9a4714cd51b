"""The trained slot score: each candidate in the target's slot, by an encoder with an adapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.models.slot_encoder import SlotEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table

ROLE = "trained_slot"
LAYERS_READ = 5  # every other one of the last five


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    encoder = toolkit.adapted_model(ROLE, SlotEncoder)
    questions = [(item.instance, [each.target for each in item.substitutions]) for item in items]
    scores: list[float] = []
    for item, states in zip(items, encoder.states(questions), strict=True):
        kept = np.flatnonzero([row.get("kept", True) for row in item.tables["candidates"]])
        scores += slot_scores(states.astype(np.float64), kept, encoder.head).tolist()
    return score_table(items, scores)


def slot_scores(states: Any, kept: Any, head: Mapping[str, Any]) -> Any:
    """From a `SlotEncoder`'s states. It takes arrays, or tensors in training.

    Only the `kept` candidates set the centre, so that given words don't affect each other.
    """
    words = states[-LAYERS_READ::2].mean(0)
    centred = words - words[2 + kept].mean(0)
    units = centred / ((centred * centred).sum(-1)[:, None] + 1e-12) ** 0.5
    return (units[2:] * (head["scale"] * units[0] + head["direction"])).sum(-1)
