"""The masked language model as the wide pool uses it: any token sequence, in any precision."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats, log_sum_exp
from lexsubcon.models.runners import open_encoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.wordpieces import WordPieces


class ProposalLM(WordPieces):
    def __init__(
        self, folder: Path, device: str, precision: str, adapter: Path | None = None
    ) -> None:
        self._encoder = open_encoder(folder, device, precision, predicts=True, adapter=adapter)
        super().__init__(self._encoder.tokenizer, longest_sentence(self._encoder.max_tokens))
        self.head = self._encoder.head

    @property
    def vocabulary(self) -> dict[str, int]:
        return self._encoder.vocabulary

    def embeddings(self, ids: Sequence[int]) -> Floats:
        return self._encoder.embeddings[list(ids)].astype(np.float32)

    def masked(self, instance: Instance, embedding: Floats | None = None) -> TokenSequence:
        """The sentence with one token for its target: the mask, or one with this embedding."""
        (sentence,) = self.encode(instance, [instance.target])
        ids, start, end = sentence.ids, sentence.start, sentence.end
        shown = {} if embedding is None else {start: embedding}
        return TokenSequence([*ids[:start], self.mask_id, *ids[end:]], [start], embeddings=shown)

    def predict(self, groups: Sequence[Sequence[TokenSequence]]) -> list[Floats]:
        """For each group, log-probabilities over the vocabulary at its wanted tokens, in order."""
        states = iter(self.last_states([sequence for group in groups for sequence in group]))
        return self.decode([np.concatenate([next(states) for _ in group]) for group in groups])

    def last_states(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        return [layers[-1] for layers in self._encoder.run(sequences)]

    def decode(self, groups: Sequence[Floats]) -> list[Floats]:
        """Log-probabilities for each group of last states.

        They share a pass only in int8, where a row's last bit doesn't depend on the others.
        """
        logits: Iterable[Floats] = map(self._encoder.decode, groups)
        if self._encoder.prepared and groups:
            ends = np.cumsum(list(map(len, groups)))
            logits = np.split(self._encoder.decode(np.concatenate(groups)), ends[:-1])
        return [each - log_sum_exp(each)[:, None] for each in logits]


def longest_sentence(max_tokens: int) -> int:
    return max_tokens // 2  # it must fit twice
