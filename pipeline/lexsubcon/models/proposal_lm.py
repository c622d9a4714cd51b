"""The masked language model as the wide pool uses it: any token sequence, in any precision."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.adapters import merge_adapter
from lexsubcon.models.loading import load_model
from lexsubcon.models.runners import make_runner
from lexsubcon.models.sequences import TokenSequence, max_tokens
from lexsubcon.models.wordpieces import WordPieces


class ProposalLM(WordPieces):
    def __init__(
        self, folder: Path, device: str, precision: str, adapter: Path | None = None
    ) -> None:
        model = load_model(AutoModelForMaskedLM, folder, device)
        self.head = merge_adapter(adapter, model.base_model) if adapter else {}
        super().__init__(folder, longest_sentence(model))
        self.embeddings = as_array(model.get_input_embeddings().weight)
        self._runner = make_runner(model, self._tokenizer, precision)
        self._decode = self._runner.decoder(prediction_head(model))

    def predict(self, groups: Sequence[Sequence[TokenSequence]]) -> list[Floats]:
        """For each group, log-probabilities over the vocabulary at its wanted tokens, in order."""
        states = iter(self.last_states([sequence for group in groups for sequence in group]))
        return [self.decode(np.concatenate([next(states) for _ in group])) for group in groups]

    def last_states(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        return [layers[-1] for layers in self._runner.run(sequences)]

    def decode(self, states: Floats) -> Floats:
        logits = self._decode(states)
        logits -= logits.max(-1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(-1, keepdims=True))
        return logits


def longest_sentence(model: Any) -> int:
    return max_tokens(model) // 2  # it must fit twice


def prediction_head(model: Any) -> list[Any]:
    """The layers after the encoder: a linear one, a norm, and the one that gives the logits."""
    inside = set(model.base_model.modules())
    kinds = (torch.nn.Linear, torch.nn.LayerNorm, torch.nn.Linear)
    head = [each for each in model.modules() if each not in inside and isinstance(each, kinds)]
    if tuple(map(type, head)) != kinds:
        raise LexSubConError(f"{model.config.name_or_path} lacks a BERT-style prediction head")
    return head
