"""Runs an encoder in floating point, through torch."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoModelForMaskedLM

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.adapters import blocks_of, merge_adapter
from lexsubcon.models.batching import Batcher
from lexsubcon.models.int8.kinds import ARCHITECTURES, can_run
from lexsubcon.models.loading import load_model, load_tokenizer
from lexsubcon.models.sequences import HIDDEN, Collator, TokenSequence, max_tokens
from lexsubcon.models.wordpieces import whole_words

# On a CPU each sequence runs alone, so that not even its last bit depends on another.
TOKENS_PER_BATCH = {"cpu": 1, "cuda": 16384}


class TorchRunner:
    def __init__(self, encoder: Any, tokens_per_batch: int | None = None) -> None:
        self._encoder = encoder
        self._collate = Collator.of(encoder)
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

    def forward(self, sequences: Sequence[TokenSequence]) -> list[torch.Tensor]:
        """Each layer's padded states, with their gradients."""
        encoder = self._encoder
        batch = self._collate(sequences)
        device, dtype = encoder.device, encoder.dtype
        segments = torch.from_numpy(batch.segments).to(device)
        positions = torch.from_numpy(batch.positions).to(device)
        bias = torch.from_numpy(batch.bias).to(device, dtype)
        output = encoder(
            inputs_embeds=torch.from_numpy(batch.embeddings).to(device, dtype),
            position_ids=positions,
            attention_mask=_by_kind_of_layer(bias, positions, encoder.config),
            output_hidden_states=True,
            **({"token_type_ids": segments} if batch.segments.any() else {}),
        )
        return list(output.hidden_states)


def _by_kind_of_layer(bias: torch.Tensor, positions: torch.Tensor, config: Any) -> Any:
    """Given one bias for all layers, ModernBERT would ignore its sliding window."""
    if config.model_type != "modernbert":
        return bias
    distance = (positions[:, None, :, None] - positions[:, None, None]).abs()
    near_only = bias.masked_fill(distance > config.sliding_window, float(HIDDEN))
    return {"full_attention": bias, "sliding_attention": near_only}


class TorchEncoder(TorchRunner):
    def __init__(
        self,
        folder: Path,
        device: str,
        precision: str,
        predicts: bool,
        adapter: Path | None,
        skip_layers: int,
    ) -> None:
        model, self.head = load_encoder(folder, device, predicts, adapter, skip_layers)
        self.tokenizer = load_tokenizer(folder)
        self.max_tokens = max_tokens(model)
        self.prepared: Path | None = None
        super().__init__((model.half() if precision == "fp16" else model).base_model)
        self.embeddings = self._collate.words
        if predicts:
            self._decoder = decoder(model)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return whole_words(self.tokenizer)

    @torch.inference_mode()
    def decode(self, states: Floats) -> Floats:
        inputs = torch.from_numpy(states).to(self._encoder.device, self._encoder.dtype)
        return as_array(self._decoder(inputs))


def load_encoder(
    folder: Path, device: str, predicts: bool, adapter: Path | None = None, skip_layers: int = 0
) -> tuple[Any, dict[str, Floats]]:
    """The model with its adapter merged, and the adapter's head."""
    kind, unused = (AutoModelForMaskedLM, ()) if predicts else (AutoModel, ("pooler.",))
    model = load_model(kind, folder, device, unused)
    if skip_layers:
        depth = model.config.num_hidden_layers
        if skip_layers >= depth or not can_run(model.config.to_dict()):
            raise LexSubConError(
                f"validation.skip_layers is {skip_layers}, which needs a deeper model of one of "
                f"the kinds {', '.join(ARCHITECTURES)}; this is {model.config.model_type} with "
                f"{depth} layers"
            )
        del blocks_of(model.base_model)[depth - skip_layers :]
    return model, merge_adapter(adapter, model.base_model) if adapter else {}


def prediction_head(model: Any) -> list[Any]:
    """The layers after the encoder: a linear one, a norm, and the one that gives the logits."""
    inside = set(model.base_model.modules())
    kinds = (torch.nn.Linear, torch.nn.LayerNorm, torch.nn.Linear)
    head = [each for each in model.modules() if each not in inside and isinstance(each, kinds)]
    if tuple(map(type, head)) != kinds:
        raise LexSubConError(f"{model.config.name_or_path} lacks a BERT-style prediction head")
    return head


def decoder(model: Any) -> torch.nn.Module:
    transform, *rest = prediction_head(model)
    return torch.nn.Sequential(transform, torch.nn.GELU(), *rest)
