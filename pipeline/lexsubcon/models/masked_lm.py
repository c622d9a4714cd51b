"""A masked language model, seen from one word's place in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from lexsubcon.instances import Instance
from lexsubcon.models.batching import TOKENS_PER_BATCH, by_length
from lexsubcon.models.loading import load_model, load_tokenizer
from lexsubcon.models.prepacking import prepack_linear_layers

MAX_TARGET_PIECES = 32


@dataclass(frozen=True)
class Encoding:
    """Token ids, of which `ids[start:end]` are the target's pieces."""

    ids: list[int]
    start: int
    end: int


class MaskedLM:
    def __init__(self, folder: Path, device: str) -> None:
        self.device = device
        self.tokens_per_batch = TOKENS_PER_BATCH[device]
        # "[MASK]" in a user's text is text.
        self._tokenizer = load_tokenizer(folder, split_special_tokens=True)
        # Only eager attention returns its weights.
        self._model = load_model(AutoModelForMaskedLM, folder, device, attn_implementation="eager")
        prepack_linear_layers(self._model.base_model, device)
        # Two special tokens, and the two positions that RoBERTa reserves.
        room = self._model.config.max_position_embeddings - 4
        self._context_pieces = (room - MAX_TARGET_PIECES) // 2

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """The lower-case words that are one piece, with their token ids."""
        pieces = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        words = sorted(
            {word for word in map(str.strip, pieces) if word.isalpha() and word.islower()}
        )
        encoded = self._pieces([f" {word}" for word in words])
        return {
            word: ids[0]
            for word, ids in zip(words, encoded, strict=True)
            if len(ids) == 1 and ids[0] != self._tokenizer.unk_token_id
        }

    def encode(self, instance: Instance, words: Sequence[str]) -> list[Encoding]:
        """The sentence once for each of `words` in the target's place, in the same context."""
        left = instance.left.rstrip()
        space = "" if left == instance.left else " "
        before, after, *middles = self._pieces([left, instance.right, *(space + w for w in words)])
        before = [self._tokenizer.cls_token_id, *before[-self._context_pieces :]]
        after = [*after[: self._context_pieces], self._tokenizer.sep_token_id]
        middles = [ids[:MAX_TARGET_PIECES] or [self._tokenizer.unk_token_id] for ids in middles]
        return [
            Encoding(before + ids + after, len(before), len(before) + len(ids)) for ids in middles
        ]

    def input_embeddings(self, ids: Sequence[int]) -> Tensor:
        table: Tensor = self._model.get_input_embeddings().weight.detach()
        return table[list(ids)]

    @torch.inference_mode()
    def predict(self, encodings: Sequence[Encoding], embeddings: Sequence[Tensor]) -> list[Tensor]:
        """Log-probabilities at each target's first piece, whose input embedding is replaced."""
        predictions: dict[int, Tensor] = {}
        for batch, ids, mask in self._batches(encodings):
            rows, places = list(range(len(batch))), [encodings[index].start for index in batch]
            inputs = self._model.get_input_embeddings()(ids)
            inputs[rows, places] = torch.stack([embeddings[index] for index in batch])
            logits = self._model(inputs_embeds=inputs, attention_mask=mask).logits[rows, places]
            predictions.update(zip(batch, logits.log_softmax(-1).cpu(), strict=True))
        return [predictions[index] for index in range(len(encodings))]

    def states(
        self, encodings: Sequence[Encoding], layers: int, attention: bool = False
    ) -> Iterator[tuple[int, Tensor, Tensor]]:
        """Yield, in any order: an index, each token's last `layers` states joined end to end,
        and the token-to-token attention, averaged over all heads and layers (if asked for).
        """
        for batch, ids, mask in self._batches(encodings):
            with torch.inference_mode():
                output = self._model.base_model(
                    ids, attention_mask=mask, output_hidden_states=True, output_attentions=attention
                )
                joined = torch.cat(output.hidden_states[-layers:], dim=-1)
                weights = torch.empty(len(batch), 0, 0)
                if attention:
                    weights = torch.stack([layer.mean(1) for layer in output.attentions]).mean(0)
            for row, index in enumerate(batch):
                length = len(encodings[index].ids)
                yield index, joined[row, :length], weights[row, :length, :length]

    def _pieces(self, texts: list[str]) -> Any:
        return self._tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]

    def _batches(self, encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        for batch in by_length([len(each.ids) for each in encodings], self.tokens_per_batch):
            rows = [torch.tensor(encodings[index].ids) for index in batch]
            ids = pad_sequence(rows, batch_first=True, padding_value=self._tokenizer.pad_token_id)
            mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            yield batch, ids.to(self.device), mask.to(self.device)
