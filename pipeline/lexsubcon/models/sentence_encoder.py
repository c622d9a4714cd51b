"""A sentence-transformers model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexsubcon.core.vectors import Floats, as_array, unit
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.int8.encoder import TOKENS_AT_ONCE, Int8Encoder
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.sequences import TokenSequence


class SentenceEncoder:
    def __init__(self, folder: Path, device: str, precision: str = "fp32") -> None:
        self._model: Any
        self.prepared: Path | None = None
        if precision == "int8":
            self._model = Int8Encoder(prepared := PreparedModel("sentence_encoder", folder))
            self.prepared, self._longest = prepared.folder, prepared.facts["longest"]
            self._batcher = self._batcher_of_kept = Batcher(TOKENS_AT_ONCE)
        else:
            from lexsubcon.models.loading import load_sentence_transformer  # loads torch

            model = load_sentence_transformer(folder, device)
            self._model = model.half() if precision == "fp16" else model
            self._longest, self._batcher = model.max_seq_length, Batcher(TOKENS_PER_BATCH[device])
            # A batch shows in the last bits here, and a kept vector must not depend on who asked.
            self._batcher_of_kept = Batcher(1) if device == "cpu" else self._batcher
        self._tokenizer = self._model.tokenizer
        self._remembered: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> dict[str, Floats]:
        """A unit vector for each distinct text."""
        return self._embed(texts, self._batcher)

    def embed_once(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Like `embed`, for texts from a fixed set, such as glosses: each vector is kept."""
        new = [text for text in texts if text not in self._remembered]
        self._remembered.update(self._embed(new, self._batcher_of_kept))
        return {text: self._remembered[text] for text in texts}

    def _embed(self, texts: Sequence[str], batcher: Batcher) -> dict[str, Floats]:
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return {}
        ids = self._tokenizer(distinct, truncation=True, max_length=self._longest)["input_ids"]

        def run(batch: list[int]) -> Floats:
            if isinstance(self._model, Int8Encoder):
                states = self._model.run([TokenSequence(ids[i], slice(None)) for i in batch])
                return unit(np.stack([layers[-1].mean(0) for layers in states]))
            return encode_batch(self._model, [distinct[index] for index in batch])

        return {distinct[i]: vector for i, vector in batcher.each(list(map(len, ids)), run)}


def encode_batch(model: Any, texts: list[str]) -> Floats:
    return as_array(
        model.encode(
            texts,
            batch_size=len(texts),
            convert_to_tensor=True,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
    )
