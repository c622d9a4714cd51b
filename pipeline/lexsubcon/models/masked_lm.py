"""The masked language model as the paper uses it: whole sentences, in fp32."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.loading import load_model
from lexsubcon.models.wordpieces import Encoding, WordPieces


class MaskedLM(WordPieces):
    def __init__(self, folder: Path, device: str) -> None:
        self.device = device
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        # Only eager attention returns its weights.
        self._model = load_model(AutoModelForMaskedLM, folder, device, attn_implementation="eager")
        super().__init__(folder, self._model.config.max_position_embeddings)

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

        return self._batcher.map([len(each.ids) for each in encodings], run)

    def states(
        self, encodings: Sequence[Encoding], layers: int, attention: bool = False
    ) -> Iterator[tuple[int, Tensor, Tensor]]:
        """Yield, in any order: an index, each token's last `layers` states joined end to end,
        and the token-to-token attention, averaged over all heads and layers (if asked for).
        """

        @torch.inference_mode()
        def run(batch: list[int]) -> Iterator[tuple[Tensor, Tensor]]:
            ids, mask = self._padded([encodings[index] for index in batch])
            output = self._model.base_model(
                ids, attention_mask=mask, output_hidden_states=True, output_attentions=attention
            )
            joined = torch.cat(output.hidden_states[-layers:], dim=-1)
            weights = torch.empty(len(batch), 0, 0)
            if attention:
                weights = torch.stack([layer.mean(1) for layer in output.attentions]).mean(0)
            return zip(joined, weights, strict=True)

        lengths = [len(each.ids) for each in encodings]
        for index, (joined, weights) in self._batcher.each(lengths, run):
            length = lengths[index]
            yield index, joined[:length], weights[:length, :length]

    def _padded(self, encodings: Sequence[Encoding]) -> tuple[Tensor, Tensor]:
        rows = [torch.tensor(each.ids) for each in encodings]
        ids = pad_sequence(rows, batch_first=True, padding_value=self._tokenizer.pad_token_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return ids.to(self.device), mask.to(self.device)
