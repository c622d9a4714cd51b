"""A classifier of text pairs, such as GlossBERT or an entailment model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.int8 import Int8Runner, can_run
from lexsubcon.models.loading import load_model, load_tokenizer
from lexsubcon.models.sequences import TokenSequence


class PairClassifier:
    def __init__(self, folder: Path, device: str, precision: str = "fp32") -> None:
        """Any precision but int8, and any model that can't have it, means fp32."""
        self._device = device
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        self._tokenizer = load_tokenizer(folder, split_special_tokens=True)
        model = load_model(AutoModelForSequenceClassification, folder, device)
        self._config, self._runner = model.config, None
        if precision == "int8" and can_run(model.config):
            self._runner = Int8Runner(model, self._tokenizer)
            head = (getattr(model.base_model, "pooler", None), model.classifier)
            model = torch.nn.Sequential(*(layer for layer in head if layer is not None))
        self._model = model

    def label(self, name: str) -> int:
        config = self._config
        numbers = {label.lower(): int(number) for number, label in config.id2label.items()}
        if name not in numbers:
            raise LexSubConError(f"the model in {config.name_or_path} has no label {name!r}")
        return numbers[name]

    @torch.inference_mode()
    def log_probabilities(self, pairs: Sequence[tuple[str, str]], label: int) -> list[float]:
        if not pairs:
            return []
        encoded = self._tokenizer(
            [first for first, _ in pairs],
            [second for _, second in pairs],
            truncation=True,
            max_length=min(self._config.max_position_embeddings, self._tokenizer.model_max_length),
        )
        if self._runner:
            states = self._runner.run(list(_sequences(encoded)))
            lasts = (torch.from_numpy(each[-1:]) for each in states)
            return [float(self._model(each).log_softmax(-1)[0, label]) for each in lasts]

        def score(batch: list[int]) -> list[float]:
            rows = {name: [column[index] for index in batch] for name, column in encoded.items()}
            inputs = self._tokenizer.pad(rows, return_tensors="pt").to(self._device)
            return list(self._model(**inputs).logits.log_softmax(-1)[:, label].tolist())

        return self._batcher.map(list(map(len, encoded["input_ids"])), score)


def _sequences(encoded: Any) -> Iterator[TokenSequence]:
    """Padded to one length, so that they share a batch. The head reads only the first token."""
    longest = max(map(len, encoded["input_ids"]))
    segments = encoded.get("token_type_ids") or [[]] * len(encoded["input_ids"])
    for ids, own in zip(encoded["input_ids"], segments, strict=True):
        visible = np.tile(np.arange(longest) < len(ids), (longest, 1))
        padded = ids + ids[-1:] * (longest - len(ids))
        yield TokenSequence(padded, [0], second_segment=own.count(0), visible=visible)
