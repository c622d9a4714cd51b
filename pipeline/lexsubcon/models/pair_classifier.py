"""A classifier of text pairs, such as GlossBERT or an entailment model."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.loading import load_model, load_tokenizer


class PairClassifier:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = device
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        self._tokenizer = load_tokenizer(folder, split_special_tokens=True)
        self._model = load_model(AutoModelForSequenceClassification, folder, device)

    def label(self, name: str) -> int:
        config = self._model.config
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
            max_length=min(
                self._model.config.max_position_embeddings, self._tokenizer.model_max_length
            ),
        )

        def score(batch: list[int]) -> list[float]:
            rows = {name: [column[index] for index in batch] for name, column in encoded.items()}
            inputs = self._tokenizer.pad(rows, return_tensors="pt").to(self._device)
            return list(self._model(**inputs).logits.log_softmax(-1)[:, label].tolist())

        return self._batcher.map(list(map(len, encoded["input_ids"])), score)
