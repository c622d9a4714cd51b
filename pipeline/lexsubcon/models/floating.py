"""Runs an encoder in floating point, through torch."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.batching import Batcher
from lexsubcon.models.sequences import Collator, TokenSequence

# On a CPU each sequence runs alone, so that not even its last bit depends on another.
TOKENS_PER_BATCH = {"cpu": 1, "cuda": 16384}


class TorchRunner:
    def __init__(self, encoder: Any, tokens_per_batch: int | None = None) -> None:
        self._encoder = encoder
        self._collate = Collator(encoder)
        if encoder.config.model_type == "mpnet":
            # MPNet's own bias ignores position ids. The collator's takes its place.
            torch.nn.init.zeros_(encoder.encoder.relative_attention_bias.weight)
        self._batcher = Batcher(tokens_per_batch or TOKENS_PER_BATCH[encoder.device.type])

    @torch.inference_mode()
    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        def states(batch: list[int]) -> Iterator[Floats]:
            layers = torch.stack(self.forward([sequences[index] for index in batch]))
            for row, index in enumerate(batch):
                own = layers[:, row, : len(sequences[index].ids)]
                yield as_array(own[:, sequences[index].wanted])

        return self._batcher.map([len(each.ids) for each in sequences], states)

    def decoder(self, head: Sequence[Any]) -> Callable[[Floats], Floats]:
        layers = torch.nn.Sequential(head[0], torch.nn.GELU(), *head[1:])

        @torch.inference_mode()
        def decode(states: Floats) -> Floats:
            inputs = torch.from_numpy(states).to(self._encoder.device, self._encoder.dtype)
            return as_array(layers(inputs))

        return decode

    def forward(self, sequences: Sequence[TokenSequence]) -> list[torch.Tensor]:
        """Each layer's padded states, with their gradients."""
        encoder = self._encoder
        batch = self._collate(sequences)
        device, dtype = encoder.device, encoder.dtype
        segments = torch.from_numpy(batch.segments).to(device)
        output = encoder(
            inputs_embeds=torch.from_numpy(batch.embeddings).to(device, dtype),
            position_ids=torch.from_numpy(batch.positions).to(device),
            attention_mask=torch.from_numpy(batch.bias).to(device, dtype),
            output_hidden_states=True,
            **({"token_type_ids": segments} if batch.segments.any() else {}),
        )
        return list(output.hidden_states)
