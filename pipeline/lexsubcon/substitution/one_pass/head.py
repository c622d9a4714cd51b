"""From the encoder's states to each form's logit. It takes arrays, or tensors in training.

A first score is a sum, for all forms. A small network then takes a second look at the best few.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

USUAL_LOG_PROBABILITY = -8.0
UNLISTED_USES = 0.01
SHORTLIST = 48
RULED_OUT = -1e4
# They bring each input to about the size of the others.
GATE_SCALE, FACT_SCALE, LOGIT_SCALE, PRODUCT_SCALE = 0.3, 3.0, 0.2, 15.0

Weights = Mapping[str, Any]


class Wish(NamedTuple):
    """What the sentence asks of one target's substitutes."""

    vector: Any  # its product with a form's vector is part of that form's score
    links: Any  # the worth of each kind of link
    hidden: Any  # for the second look
    none: Any  # the logit of "no word would do"
    leniency: Any  # how usable a word of a given probability is here


def log_uses(uses: Any) -> Any:
    """In SemCor, for each part of speech. One that the dictionaries lack is unlikely."""
    return np.log(uses + np.float32(UNLISTED_USES))


def part_logits(weights: Weights, states: Any, log_uses: Any) -> Any:
    """For each part of speech. `states` are the mask's and the target's, side by side."""
    return states @ weights["part"] + weights["part_uses"] * log_uses


def wish(weights: Weights, states: Any, facts: Any, vector: Any, means: Any) -> Wish:
    """The last three are from the target's `Clues`."""

    def read(name: str) -> Any:
        return states @ weights[name] + FACT_SCALE * facts @ weights[f"{name}_facts"]

    kinds = means.shape[-2]
    gates, levels = 1 + GATE_SCALE * read("gates"), read("levels") + weights["usual_levels"]
    near = (weights["means"] * gates[..., :kinds])[..., None] * means
    alike = weights["likeness"] * gates[..., -1:] * vector
    links = weights["links"] * gates[..., kinds:-1]
    wanted = read("meaning") + alike + near.sum(-2)
    return Wish(wanted, links, read("hidden"), levels[..., 0], levels[..., 1])


def spelling_weights(weights: Weights, kind: Any, zipf: Any, is_piece: Any) -> tuple[Any, Any]:
    """The weight of each piece's log-probability as [piece, form], and each form's offset."""
    pieces, offsets = weights["pieces"][kind].T * is_piece, weights["offsets"][kind]
    return pieces, offsets[:, 0] + offsets[:, 1] * zipf - USUAL_LOG_PROBABILITY * pieces.sum(0)


def second_look(
    weights: Weights, wished: Any, target: Any, first: Any, spelt: Any, vectors: Any, links: Any
) -> Any:
    """What is added to some forms' scores. `first` has their log-probabilities so far."""
    products = vectors * target[..., None, :]
    hidden = (
        wished[..., None, :]
        + LOGIT_SCALE * first[..., None] * weights["look_first"]
        + LOGIT_SCALE * spelt[..., None] * weights["look_spelt"]
        + products.sum(-1)[..., None] * weights["look_cosine"]
        + links @ weights["look_links"]
        + FACT_SCALE * vectors @ weights["look_vectors"]
        + PRODUCT_SCALE * products @ weights["look_products"]
    )
    return hidden.clip(min=0) @ weights["look_out"]
