"""The trained slot score: each candidate in the target's slot, by an encoder with an adapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.core.vectors import highest
from lexsubcon.models.slot_encoder import SlotEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, contenders_table
from lexsubcon.substitution.features.trained_proposal import noted_scores

ROLE = "trained_slot"
LAYERS_READ = 5  # every other one of the last five
CONTENDERS, OTHERS_QUANTILE = 16, 0.25


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    """It reads the likeliest words, and given words. The others get one rather low score."""
    encoder = toolkit.adapted_model(ROLE, SlotEncoder)
    chosen = [_chosen(item) for item in items]
    questions = [
        (item.instance, [item.substitutions[place].target for place in read])
        for item, (_, read) in zip(items, chosen, strict=True)
    ]
    parts = []
    for item, (best, read), states in zip(items, chosen, encoder.states(questions), strict=True):
        found = slot_scores(states.astype(np.float64), np.arange(len(best)), encoder.head)
        low = np.quantile(found[: len(best)], OTHERS_QUANTILE)
        scores, unasked = np.full((2, len(item.substitutions)), low)
        scores[read], unasked[best] = found, found[: len(best)]
        parts.append((scores, unasked))
    return contenders_table(items, parts)


def _chosen(item: Item) -> tuple[list[int], list[int]]:
    """The places of the best words that the pruner kept, and of all to read, with those first.

    The pruner and the proposer choose together, as each misses words that the other likes.
    """
    rows = item.tables["candidates"]
    kept = np.array([row["kept"] for row in rows])
    opinions = map(np.array, filter(None, ([r["prune_score"] for r in rows], noted_scores(item))))
    promise = np.sum([each / (each[kept].std() or 1) for each in opinions], axis=0)
    best = highest(promise, kept, CONTENDERS).tolist()
    more = ~kept & (promise > promise[best[-1]]) | [row["given"] for row in rows]
    return best, best + [place for place in np.flatnonzero(more).tolist() if place not in best]


def slot_scores(states: Any, centre: Any, head: Mapping[str, Any]) -> Any:
    """From a `SlotEncoder`'s states. It takes arrays, or tensors in training.

    The states are centred on the candidates `centre`, so that given words don't affect each other.
    """
    words = states[-LAYERS_READ::2].mean(0)
    centred = words - words[2 + centre].mean(0)
    units = centred / ((centred * centred).sum(-1)[:, None] + 1e-12) ** 0.5
    return (units[2:] * (head["scale"] * units[0] + head["direction"])).sum(-1)
