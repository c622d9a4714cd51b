"""A classifier of text pairs, such as GlossBERT or an entailment model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array, dots, log_sum_exp
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.int8.encoder import Int8Encoder
from lexsubcon.models.int8.kinds import CLASSIFIERS, can_run, read_config
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.sequences import TokenSequence, max_tokens


class PairClassifier:
    def __init__(self, folder: Path, device: str, precision: str = "fp32") -> None:
        """Any precision but int8, and any model that can't have it, means fp32."""
        in_int8 = precision == "int8" and can_run(read_config(folder), CLASSIFIERS)
        self._folder = folder
        self._model = _InInt8(folder) if in_int8 else _InTorch(folder, device)
        self._encode([("", "")])  # it sets the tokenizer up, which threads must not do at once

    def label(self, name: str) -> int:
        if name not in self._model.labels:
            raise LexSubConError(f"the model in {self._folder} has no label {name!r}")
        return int(self._model.labels[name])

    def log_probabilities(self, pairs: Sequence[tuple[str, str]], label: int) -> list[float]:
        logits = self._model.logits(self._encode(pairs)) if pairs else []
        return [float(each[label] - log_sum_exp(each)) for each in logits]

    def _encode(self, pairs: Sequence[tuple[str, str]]) -> Any:
        sides = map(list, zip(*pairs, strict=True))
        return self._model.tokenizer(*sides, truncation=True, max_length=self._model.longest)


class _InInt8:
    def __init__(self, folder: Path) -> None:
        model = PreparedModel("classifier", folder)
        self._encoder, self.tokenizer = Int8Encoder(model), model.tokenizer
        self.labels, self.longest = model.facts["labels"], model.facts["longest"]

    def logits(self, encoded: Any) -> list[Floats]:
        ids, head = encoded["input_ids"], self._encoder.head
        segments = encoded.get("token_type_ids") or [[]] * len(ids)
        pairs = zip(ids, segments, strict=True)
        sequences = [TokenSequence(own, [0], second_segment=kinds.count(0)) for own, kinds in pairs]
        firsts = (states[-1, 0] for states in self._encoder.run(sequences))
        pooled = (np.tanh(dots(head["inner"], each) + head["inner_bias"]) for each in firsts)
        return [dots(head["outer"], each) + head["outer_bias"] for each in pooled]


class _InTorch:
    def __init__(self, folder: Path, device: str) -> None:
        from transformers import AutoModelForSequenceClassification

        from lexsubcon.models.loading import load_model, load_tokenizer

        self._model = load_model(AutoModelForSequenceClassification, folder, device)
        self._model.requires_grad_(False)
        self._batcher, self.tokenizer = Batcher(TOKENS_PER_BATCH[device]), load_tokenizer(folder)
        self.labels = {name.lower(): number for number, name in self._model.config.id2label.items()}
        self.longest = min(max_tokens(self._model), self.tokenizer.model_max_length)

    def logits(self, encoded: Any) -> list[Floats]:
        def run(batch: list[int]) -> Floats:
            rows = {name: [column[index] for index in batch] for name, column in encoded.items()}
            inputs = self.tokenizer.pad(rows, return_tensors="pt").to(self._model.device)
            return as_array(self._model(**inputs).logits)

        return self._batcher.map(list(map(len, encoded["input_ids"])), run)
