"""The masked language model as the paper uses it: whole sentences, in fp32."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from torch.backends import mkldnn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.int8.kinds import can_run
from lexsubcon.models.loading import load_model, load_tokenizer
from lexsubcon.models.wordpieces import Encoding, WordPieces, whole_words


class MaskedLM(WordPieces):
    def __init__(self, folder: Path, device: str) -> None:
        self.device = device
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        # On a CPU a target's own passes run alone, so that not even a last bit depends on another.
        self._batcher_of_targets = Batcher(1) if device == "cpu" else self._batcher
        # Only eager attention returns its weights.
        self._model = load_model(AutoModelForMaskedLM, folder, device, attn_implementation="eager")
        super().__init__(load_tokenizer(folder), self._model.config.max_position_embeddings)
        self.has_fast_runner = can_run(self._model.config.to_dict())
        self.removable_layers = self._model.config.num_hidden_layers * self.has_fast_runner
        if device == "cpu" and self.has_fast_runner and mkldnn.is_available():  # type: ignore[no-untyped-call]
            _use_onednn(self._model.base_model)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return whole_words(self._tokenizer)

    def input_embeddings(self, ids: Sequence[int]) -> Tensor:
        table: Tensor = self._model.get_input_embeddings().weight.detach()
        return table[list(ids)]

    @torch.inference_mode()
    def predict(self, encodings: Sequence[Encoding], embeddings: Sequence[Tensor]) -> list[Tensor]:
        """Log-probabilities at each target's first piece, whose input embedding is replaced."""

        def run(batch: list[int]) -> Tensor:
            ids, mask = self._padded([encodings[index] for index in batch])
            rows, places = list(range(len(batch))), [encodings[index].start for index in batch]
            inputs = self._model.get_input_embeddings()(ids)
            inputs[rows, places] = torch.stack([embeddings[index] for index in batch])
            logits: Tensor = self._model(inputs_embeds=inputs, attention_mask=mask).logits
            return logits[rows, places].log_softmax(-1).cpu()

        return self._batcher_of_targets.map([len(each.ids) for each in encodings], run)

    def states(self, encodings: Sequence[Encoding], layers: int) -> Iterator[tuple[int, Tensor]]:
        """Yield, in any order: an index, and each token's last `layers` states, end to end."""

        @torch.inference_mode()
        def run(batch: list[int]) -> Iterator[Tensor]:
            ids, mask = self._padded([encodings[index] for index in batch])
            output = self._model.base_model(ids, attention_mask=mask, output_hidden_states=True)
            joined = torch.cat(output.hidden_states[-layers:], dim=-1).cpu()
            return (rows[:n] for rows, n in zip(joined, mask.sum(1).tolist(), strict=True))

        return self._batcher.each([len(each.ids) for each in encodings], run)

    @torch.inference_mode()
    def attention(self, encodings: Sequence[Encoding]) -> list[Tensor]:
        """Each token's attention to each token, averaged over all heads and layers."""

        def run(batch: list[int]) -> Iterator[Tensor]:
            ids, mask = self._padded([encodings[index] for index in batch])
            output = self._model.base_model(ids, attention_mask=mask, output_attentions=True)
            means = torch.stack([layer.mean(1) for layer in output.attentions]).mean(0).cpu()
            return (rows[:n, :n] for rows, n in zip(means, mask.sum(1).tolist(), strict=True))

        return self._batcher_of_targets.map([len(each.ids) for each in encodings], run)

    def _padded(self, encodings: Sequence[Encoding]) -> tuple[Tensor, Tensor]:
        rows = [torch.tensor(each.ids) for each in encodings]
        ids = pad_sequence(rows, batch_first=True, padding_value=self._tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return ids.to(self.device), mask.to(self.device)


class _OneDnnLinear(torch.nn.Module):
    """For one short sentence, oneDNN takes half as long as torch's usual product on some CPUs."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._weights = [each.detach().to_mkldnn() for each in layer.parameters()]

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.nn.functional.linear(inputs.to_mkldnn(), *self._weights).to_dense()


def _use_onednn(encoder: torch.nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, torch.nn.Linear):
                setattr(parent, name, _OneDnnLinear(layer))
