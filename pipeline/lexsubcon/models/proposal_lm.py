"""The masked language model as the wide pool uses it: any token sequence, in any precision."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.loading import load_model
from lexsubcon.models.runners import make_runner
from lexsubcon.models.sequences import TokenSequence, max_tokens
from lexsubcon.models.wordpieces import WordPieces


class ProposalLM(WordPieces):
    def __init__(self, folder: Path, device: str, precision: str) -> None:
        model = load_model(AutoModelForMaskedLM, folder, device)
        super().__init__(folder, max_tokens(model) // 2)  # a sentence must fit twice
        self.embeddings = as_array(model.get_input_embeddings().weight)
        self._runner = make_runner(model, self._tokenizer, precision)
        self._decode = self._runner.decoder(_head(model))

    def predict(self, groups: Sequence[Sequence[TokenSequence]]) -> list[Floats]:
        """For each group, log-probabilities over the vocabulary at its wanted tokens, in order."""
        states = iter(self._runner.run([sequence for group in groups for sequence in group]))
        predictions = []
        for group in groups:
            logits = self._decode(np.concatenate([next(states)[-1] for _ in group]))
            logits -= logits.max(-1, keepdims=True)
            predictions.append(logits - np.log(np.exp(logits).sum(-1, keepdims=True)))
        return predictions


def _head(model: Any) -> list[Any]:
    """The layers after the encoder: a linear one, a norm, and the one that gives the logits."""
    inside = set(model.base_model.modules())
    kinds = (torch.nn.Linear, torch.nn.LayerNorm, torch.nn.Linear)
    head = [each for each in model.modules() if each not in inside and isinstance(each, kinds)]
    if tuple(map(type, head)) != kinds:
        raise LexSubConError(f"{model.config.name_or_path} lacks a BERT-style prediction head")
    return head
