"""A classifier of text pairs, such as GlossBERT."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification

from lexsubcon.models.batching import TOKENS_PER_BATCH, by_length
from lexsubcon.models.loading import load_model, load_tokenizer

MATCH_LABEL = 1


class PairClassifier:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = device
        self._tokenizer = load_tokenizer(folder, split_special_tokens=True)
        self._model = load_model(AutoModelForSequenceClassification, folder, device)

    @torch.inference_mode()
    def log_match(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each pair, the log-probability that its two texts match."""
        if not pairs:
            return []
        encoded = self._tokenizer(
            [first for first, _ in pairs],
            [second for _, second in pairs],
            truncation=True,
            max_length=self._model.config.max_position_embeddings,
        )
        scores: dict[int, float] = {}
        lengths = [len(ids) for ids in encoded["input_ids"]]
        for batch in by_length(lengths, TOKENS_PER_BATCH[self._device]):
            rows = {name: [column[index] for index in batch] for name, column in encoded.items()}
            inputs = self._tokenizer.pad(rows, return_tensors="pt").to(self._device)
            matches = self._model(**inputs).logits.log_softmax(-1)[:, MATCH_LABEL]
            scores.update(zip(batch, matches.tolist(), strict=True))
        return [scores[index] for index in range(len(pairs))]
