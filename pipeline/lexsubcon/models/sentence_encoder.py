"""A sentence-transformers model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array, unit
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.int8 import TOKENS_AT_ONCE, Int8Runner
from lexsubcon.models.loading import LOCAL_ONLY, reporting_failure
from lexsubcon.models.sequences import TokenSequence


def load_sentence_transformer(folder: Path, device: str) -> SentenceTransformer:
    with reporting_failure(folder):
        return SentenceTransformer(
            str(folder),
            device=device,
            model_kwargs={"dtype": torch.float32},
            processor_kwargs={"split_special_tokens": True},
            **LOCAL_ONLY,
        )


class SentenceEncoder:
    def __init__(self, folder: Path, device: str, precision: str = "fp32") -> None:
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        # In fp32 a batch shows in the last bits, and a kept vector must not depend on who asked.
        alone = (device, precision) == ("cpu", "fp32")
        self._batcher_of_kept = Batcher(1) if alone else self._batcher
        model = load_sentence_transformer(folder, device)
        self._tokenizer, self._longest = model.tokenizer, model.max_seq_length
        self._model: SentenceTransformer | Int8Runner
        if precision == "int8":
            _require_mean_pooling(model, folder)
            self._model = Int8Runner(model.transformers_model, model.tokenizer, side_by_side=True)
            self._batcher = self._batcher_of_kept = Batcher(TOKENS_AT_ONCE)
        else:
            self._model = model.half() if precision == "fp16" else model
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
            if isinstance(self._model, Int8Runner):
                states = self._model.run([TokenSequence(ids[i], slice(None)) for i in batch])
                return unit(np.stack([layers[-1].mean(0) for layers in states]))
            return encode_batch(self._model, [distinct[index] for index in batch])

        return {distinct[i]: vector for i, vector in batcher.each(list(map(len, ids)), run)}


def encode_batch(model: SentenceTransformer, texts: list[str]) -> Floats:
    return as_array(
        model.encode(
            texts,
            batch_size=len(texts),
            convert_to_tensor=True,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
    )


def _require_mean_pooling(model: SentenceTransformer, folder: Path) -> None:
    steps = [getattr(module, "pooling_mode", type(module).__name__) for module in model]
    if steps[1:] not in (["mean"], ["mean", "Normalize"]) or model.default_prompt_name:
        raise LexSubConError(
            f"int8 is for sentence encoders that only average their tokens, unlike the one in "
            f"{folder}: set the config key 'precision' to full"
        )
