"""The validation score: how little a candidate changes each token's state (section 3.4)."""

from collections.abc import Sequence

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.token_encoder import TokenEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import Encoding
from lexsubcon.substitution.features.items import Item, score_table


def score(
    items: Sequence[Item],
    toolkit: Toolkit,
    *,
    layers: int,
    skip_layers: float = 0,
    target_weight: float | None = None,
) -> pl.DataFrame:
    lm = toolkit.model("masked_lm", MaskedLM)
    skip_layers = int(skip_layers if skip_layers >= 1 else skip_layers * lm.removable_layers)
    originals, substituted, owners = [], [], []
    for owner, item in enumerate(items):
        words = [each.target for each in (item.instance, *item.substitutions)]
        original, *others = lm.encode(item.instance, words)
        originals.append(original)
        substituted += others
        owners += [owner] * len(others)

    # The attention takes one pass for an item, so only the states need to be fast.
    encoder: MaskedLM | TokenEncoder = lm
    if skip_layers or (toolkit.precision != "fp32" and lm.has_fast_runner):
        encoder = toolkit.fast_model("masked_lm", TokenEncoder, skip_layers=skip_layers)
    attention = zip(lm.attention(originals), originals, strict=True)
    weights = [_weights(each, original, target_weight) for each, original in attention]
    references = {
        owner: _aligned(states, originals[owner])
        for owner, states in encoder.states(originals, layers)
    }
    scores = [0.0] * len(substituted)
    for index, states in encoder.states(substituted, layers):
        owner, aligned = owners[index], _aligned(states, substituted[index])
        scores[index] = float(weights[owner] @ cosine_similarity(references[owner], aligned))
    return score_table(items, scores)


def _aligned(states: Tensor, encoding: Encoding) -> Tensor:
    """The target's pieces averaged into one row, so that words of any length line up."""
    start, end = encoding.start, encoding.end
    return torch.cat([states[:start], states[start:end].mean(0, keepdim=True), states[end:]])


def _weights(attention: Tensor, encoding: Encoding, own: float | None) -> Tensor:
    """The target's attention to each aligned row, or `own` for its own row. It sums to 1."""
    start, end = encoding.start, encoding.end
    given = attention[start:end].mean(0)
    attended = float(given[start:end].sum())
    own = attended if own is None else own
    given = given * (1 - own) / (1 - attended)
    return torch.cat([given[:start], given.new_tensor([own]), given[end:]])
