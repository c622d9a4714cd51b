"""A left-to-right language model, which reads many fillers of one slot in a single pass."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.threads import free_lanes, side_by_side
from lexsubcon.core.vectors import Floats, as_array, dots
from lexsubcon.models.int8.kinds import read_config
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.session import Session
from lexsubcon.models.sequences import HIDDEN, filler_groups
from lexsubcon.models.wordpieces import token_ids

LEAD_IN = "."  # so that a text's first word is read like any that opens a sentence
LEFT_TOKENS, FILLER_TOKENS, FOLLOWING_TOKENS = 12, 32, 3

Indices = NDArray[np.int64]
# From ids, positions, the attention bias, the rows to decode, and pairs of such a row and a token,
# to each pair's log-probability.
Forward = Callable[[Indices, Indices, Floats, Indices, Indices], Floats]


class CausalLM:
    def __init__(self, folder: Path, device: str, precision: str) -> None:
        self._is_int8 = in_int8 = (
            precision == "int8" and read_config(folder).get("model_type") == "gpt2"
        )
        self._tokenizer, self._forward = _in_int8(folder) if in_int8 else _in_torch(folder, device)

    def score(self, left: str, fillers: Sequence[str], right: str) -> Floats:
        """A row for each filler: its log-probability after `left`, then each next token's."""
        left = f"{LEAD_IN} {left}"
        space = " " if left[-1].isspace() else ""
        before, after, *middles = token_ids(
            self._tokenizer, [left.rstrip(), right, *(space + each for each in fillers)]
        )
        before, after = before[-LEFT_TOKENS:], after[:FOLLOWING_TOKENS]
        branches = [each[:FILLER_TOKENS] + after for each in middles]
        lanes, run = (free_lanes(), side_by_side) if self._is_int8 else (1, map)
        found = chain(*run(partial(self._read, before), filler_groups(branches, lanes)))
        parts = (np.split(row, [len(row) - len(after)]) for row in found)
        return np.array([[own.sum(), *following] for own, following in parts])

    def _read(self, stem: list[int], branches: list[list[int]]) -> list[Floats]:
        """Each branch's log-probabilities. A branch sees the stem and itself, but no other."""
        ids, positions, owners = list(stem), list(range(len(stem))), [0] * len(stem)
        first, pairs = len(stem) - 1, list[tuple[int, int]]()
        for owner, branch in enumerate(branches, start=1):
            read = branch[:-1]  # nothing is predicted from the last token
            rows = [0, *range(len(ids) - first, len(ids) - first + len(read))]
            pairs += zip(rows, branch, strict=True)
            ids += read
            positions += range(len(stem), len(stem) + len(read))
            owners += [owner] * len(read)
        visible = np.tril(np.equal.outer(owners, owners) | np.equal(owners, 0))
        bias = np.where(visible, np.float32(0), HIDDEN)[None, None]
        decoded = np.arange(first, len(ids))
        found = self._forward(np.array(ids), np.array(positions), bias, decoded, np.array(pairs))
        return np.split(found.astype(np.float64), np.cumsum(list(map(len, branches)))[:-1])


def _in_torch(folder: Path, device: str) -> tuple[Any, Forward]:
    """In fp32, even on a GPU: GPT-2's logits lie near -100, where half precision is too coarse."""
    import torch
    from transformers import AutoModelForCausalLM

    from lexsubcon.models.loading import load_model, load_tokenizer

    model = load_model(AutoModelForCausalLM, folder, device)

    @torch.inference_mode()
    def forward(*arrays: Any) -> Floats:
        ids, positions, bias, rows, pairs = (torch.from_numpy(x).to(model.device) for x in arrays)
        inputs = {"position_ids": positions[None], "attention_mask": bias, "logits_to_keep": rows}
        logits = model(ids[None], use_cache=False, **inputs).logits[0]
        return as_array(logits.log_softmax(-1)[pairs[:, 0], pairs[:, 1]])

    return load_tokenizer(folder), forward


def _in_int8(folder: Path) -> tuple[Any, Forward]:
    model = PreparedModel("gpt2", folder)
    session = Session(model.folder / "model.onnx")

    def forward(
        ids: Indices, positions: Indices, bias: Floats, rows: Indices, pairs: Indices
    ) -> Floats:
        embeddings = model.arrays["words"][ids] + model.arrays["positions"][positions]
        shape = model.head_shape(1, len(ids))
        read = session.opened()(embeddings=embeddings, bias=bias, shape=shape, rows=rows)
        found, tokens = read[pairs[:, 0]], pairs[:, 1]
        logits = dots(found[:, :-1], model.arrays["words"][tokens] - model.arrays["mean"])
        unsummed = np.where(tokens < model.facts["summed_tokens"], -np.inf, logits)
        logs: Floats = logits - np.logaddexp(found[:, -1], unsummed)
        return logs

    return model.tokenizer, forward
