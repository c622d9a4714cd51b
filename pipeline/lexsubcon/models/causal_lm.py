"""A left-to-right language model, which reads many fillers of one slot in a single pass."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.threads import free_lanes
from lexsubcon.core.vectors import Floats, as_array, dots
from lexsubcon.models.int8.kinds import read_config
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.runner import Runner
from lexsubcon.models.sequences import HIDDEN, TokenSequence, filler_groups
from lexsubcon.models.wordpieces import token_ids

LEAD_IN = "."  # so that a text's first word is read like any that opens a sentence
LEFT_TOKENS, FILLER_TOKENS = 8, 32


class Question(NamedTuple):
    """How likely is each of the `tokens`, after the wanted token that `rows` names for it?"""

    sequence: TokenSequence
    rows: NDArray[np.int64]
    tokens: NDArray[np.int64]


class CausalLM:
    def __init__(self, folder: Path, device: str, precision: str) -> None:
        in_int8 = precision == "int8" and read_config(folder).get("model_type") == "gpt2"
        self._model = _InInt8(folder) if in_int8 else _InTorch(folder, device)

    def read_ahead(self, left: str, background: Executor) -> None:
        if isinstance(self._model, _InInt8):
            self._model.read_ahead(_question(self._stem(left), []).sequence, background)

    def score(self, left: str, fillers: Sequence[str], right: str, following: int) -> Floats:
        """A row for each filler: its log-probability after `left`, then each following token's."""
        model, stem, space = self._model, self._stem(left), " " * (not left or left[-1].isspace())
        after, *middles = token_ids(model.tokenizer, [right, *(space + each for each in fillers)])
        after = after[:following]
        branches = [each[:FILLER_TOKENS] + after for each in middles]
        groups = filler_groups(branches, free_lanes() if isinstance(model, _InInt8) else 1)
        found = np.concatenate(model.answer([_question(stem, group) for group in groups]))
        rows = np.split(found.astype(np.float64), np.cumsum(list(map(len, branches)))[:-1])
        parts = (np.split(row, [len(row) - len(after)]) for row in rows)
        return np.array([[own.sum(), *later] for own, later in parts])

    def _stem(self, left: str) -> list[int]:
        (ids,) = token_ids(self._model.tokenizer, [f"{LEAD_IN} {left}".rstrip()])
        return list(ids[-LEFT_TOKENS:])


def _question(stem: list[int], branches: list[list[int]]) -> Question:
    """For every token of each branch. A branch sees the stem and itself, but no other."""
    ids, positions, owners = list(stem), list(range(len(stem))), [0] * len(stem)
    first, rows = len(stem) - 1, list[int]()
    for owner, branch in enumerate(branches, start=1):
        read = branch[:-1]  # nothing is predicted from the last token
        rows += [0, *range(len(ids) - first, len(ids) - first + len(read))]
        ids += read
        positions += range(len(stem), len(stem) + len(read))
        owners += [owner] * len(read)
    visible = np.tril(np.equal.outer(owners, owners) | np.equal(owners, 0))
    sequence = TokenSequence(ids, slice(first, None), positions, visible=visible, context=len(stem))
    return Question(sequence, np.array(rows), np.array([t for each in branches for t in each]))


class _InTorch:
    """In fp32, even on a GPU: GPT-2's logits lie near -100, where half precision is too coarse."""

    def __init__(self, folder: Path, device: str) -> None:
        from transformers import AutoModelForCausalLM

        from lexsubcon.models.loading import load_model, load_tokenizer

        self._model = load_model(AutoModelForCausalLM, folder, device)
        self.tokenizer = load_tokenizer(folder)

    def answer(self, questions: Sequence[Question]) -> list[Floats]:
        return [self._answer(*each) for each in questions]

    def _answer(self, sequence: TokenSequence, rows: Any, tokens: Any) -> Floats:
        import torch

        bias = np.where(np.asarray(sequence.visible), np.float32(0), HIDDEN)
        inputs = {
            "input_ids": [sequence.ids],
            "position_ids": [sequence.positions],
            "attention_mask": bias[None, None],
            "logits_to_keep": np.arange(len(sequence.ids))[sequence.wanted],
        }
        tensors = {name: torch.tensor(x, device=self._model.device) for name, x in inputs.items()}
        with torch.inference_mode():
            logits = self._model(use_cache=False, **tensors).logits[0]
            return as_array(logits.log_softmax(-1)[rows, tokens])


class _InInt8(Runner):
    def __init__(self, folder: Path) -> None:
        super().__init__(PreparedModel("gpt2", folder))
        self.tokenizer = self._model.tokenizer

    def answer(self, questions: Sequence[Question]) -> list[Floats]:
        read = zip(questions, self.run([each.sequence for each in questions]), strict=True)
        return [self._decode(states[0, each.rows], each.tokens) for each, states in read]

    def _decode(self, found: Floats, tokens: NDArray[np.int64]) -> Floats:
        arrays = self._model.arrays
        logits = dots(found[:, :-1], arrays["words"][tokens] - arrays["mean"])
        unsummed = np.where(tokens < self._model.facts["summed_tokens"], -np.inf, logits)
        logs: Floats = logits - np.logaddexp(found[:, -1], unsummed)
        return logs
