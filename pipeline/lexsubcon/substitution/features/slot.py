"""The validation score in `slot` mode: how alike a candidate's and the target's states are.

All of an item's candidates are encoded in one pass, each in the target's slot.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.models.slot_encoder import SlotEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table

LAYER_GROUPS = 4
# A candidate's cosine with: the target; the target, the mask token and the likelier candidates,
# each after taking off the candidates' mean.
COSINES = ("raw", "centred", "mask", "peers")
DETAILS = [
    f"{name}_{group + 1}{suffix}"
    for name in COSINES
    for group in range(LAYER_GROUPS)
    for suffix in ("", "_z")
]


def score(items: Sequence[Item], toolkit: Toolkit, *, slot_depth: float = 1) -> pl.DataFrame:
    encoder = toolkit.fast_model("slot_encoder", SlotEncoder, depth=slot_depth)
    questions = [(item.instance, [each.target for each in item.substitutions]) for item in items]
    parts: list[Floats] = [np.empty((1 + len(DETAILS), 0))]
    for item, states in zip(items, encoder.states(questions), strict=True):
        rows = item.tables["candidates"]
        # Only the pool's own best set the scale, so that given words don't affect each other.
        kept = np.flatnonzero([row.get("kept", True) for row in rows])
        promise = np.exp([row.get("prune_score", 0.0) for row in rows])
        parts.append(_compare(states, kept, promise))
    scores, *details = np.concatenate(parts, axis=1)
    columns = zip(DETAILS, details, strict=True)
    return score_table(items, list(scores), **{name: pl.Series(each) for name, each in columns})


def _compare(states: Floats, kept: np.ndarray, promise: Floats) -> Floats:
    """The score and the details, as [column, candidate]."""
    depth = len(states) - 1
    layers = [_cosines(layer.astype(np.float64), kept, promise) for layer in states[1:]]
    by_layer = np.stack(layers, axis=1)  # [cosine, layer, candidate]
    # Layers 2 to 7 of 8, or 4 to 11 of 12.
    columns = [by_layer[0, max(0, depth // 3 - 1) : max(1, depth - 1)].mean(0)]
    for cosines in by_layer:
        for group in range(LAYER_GROUPS):
            first = group * depth // LAYER_GROUPS
            mean = cosines[first : max(first + 1, (group + 1) * depth // LAYER_GROUPS)].mean(0)
            columns += [mean, (mean - mean[kept].mean()) / (mean[kept].std() or 1)]
    return np.stack(columns)


def _cosines(states: Floats, kept: np.ndarray, promise: Floats) -> Floats:
    """COSINES in one layer, whose states are the target's, the mask's and the candidates'."""
    raw = unit(states)
    centred = unit(states - states[2 + kept].mean(0))
    weights = np.zeros(len(promise))
    weights[kept] = promise[kept] / promise[kept].sum()
    peers = dots(centred[2:], np.einsum("w,wd->d", weights, centred[2:]))
    return np.stack(
        [
            dots(raw[2:], raw[0]),
            dots(centred[2:], centred[0]),
            dots(centred[2:], centred[1]),
            (peers - weights) / np.maximum(1 - weights, 1e-6),  # a word is not its own peer
        ]
    )
