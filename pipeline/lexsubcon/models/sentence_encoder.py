"""A sentence-transformers model."""

from collections.abc import Sequence
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor

from lexsubcon.models.batching import TOKENS_PER_BATCH, by_length
from lexsubcon.models.loading import LOCAL_ONLY, reporting_failure
from lexsubcon.models.prepacking import prepack_linear_layers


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
    def __init__(self, folder: Path, device: str) -> None:
        self.tokens_per_batch = TOKENS_PER_BATCH[device]
        self._model = load_sentence_transformer(folder, device)
        prepack_linear_layers(self._model, device)
        self._remembered: dict[str, Tensor] = {}

    def embed(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """A unit vector for each distinct text."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return {}
        lengths = [len(ids) for ids in self._model.tokenizer(distinct, verbose=False)["input_ids"]]
        vectors: dict[str, Tensor] = {}
        for indices in by_length(lengths, self.tokens_per_batch):
            batch = [distinct[index] for index in indices]
            embedded = self._model.encode(
                batch,
                batch_size=len(batch),
                convert_to_tensor=True,
                normalize_embeddings=True,
                show_progress_bar=False,
            )
            vectors.update(zip(batch, embedded.cpu(), strict=True))
        return vectors

    def embed_once(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """Like `embed`, for texts from a fixed set, such as glosses: each vector is kept."""
        self._remembered.update(self.embed([t for t in texts if t not in self._remembered]))
        return {text: self._remembered[text] for text in texts}
