"""Encodes many words in one target's slot, against context states that are computed once."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from transformers import AutoModel

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.models.adapters import merge_adapter
from lexsubcon.models.loading import load_model
from lexsubcon.models.runners import make_runner
from lexsubcon.models.sequences import TokenSequence, filler_groups, max_tokens
from lexsubcon.models.wordpieces import Encoding, WordPieces


class SlotEncoder(WordPieces):
    def __init__(
        self, folder: Path, device: str, precision: str, adapter: Path | None = None
    ) -> None:
        model = load_model(AutoModel, folder, device, unused=("pooler.",))
        self.head = merge_adapter(adapter, model) if adapter else {}
        super().__init__(folder, max_tokens(model))
        self._runner = make_runner(model, self._tokenizer, precision)

    def states(self, questions: Sequence[tuple[Instance, Sequence[str]]]) -> Iterator[Floats]:
        """For each instance and its words: [layer, word, width], each word's pieces averaged.

        The target is word 0 and the mask token is word 1. The given words follow.
        """
        sequences, layouts = [], []
        for instance, words in questions:
            sentence, *others = self.encode(instance, [instance.target, *words])
            fillers = [[self.mask_id], *(each.ids[each.start : each.end] for each in others)]
            groups = list(filler_groups(fillers))
            sequences += [with_slots(sentence, group) for group in groups]
            layouts.append((len(groups), [sentence.end - sentence.start, *map(len, fillers)]))
        outputs = iter(self._runner.run(sequences))
        for count, lengths in layouts:
            first, *later = (next(outputs) for _ in range(count))
            pieces = np.concatenate([first, *(each[:, lengths[0] :] for each in later)], axis=1)
            ends = np.cumsum(lengths)
            spans = zip(ends - lengths, ends, strict=True)
            yield np.stack([pieces[:, start:end].mean(1) for start, end in spans], axis=1)


def with_slots(sentence: Encoding, fillers: list[list[int]]) -> TokenSequence:
    """The sentence followed by each filler's pieces, at the target's positions.

    The sentence sees only itself. A filler sees itself, and the sentence without the target.
    """
    length = len(sentence.ids)
    ids, positions, owners = list(sentence.ids), list(range(length)), [0] * length
    for owner, pieces in enumerate(fillers, start=1):
        ids += pieces
        positions += range(sentence.start, sentence.start + len(pieces))
        owners += [owner] * len(pieces)
    visible = np.equal.outer(owners, owners)
    visible[length:, : sentence.start] = visible[length:, sentence.end : length] = True
    wanted = [*range(sentence.start, sentence.end), *range(length, len(ids))]
    return TokenSequence(ids, wanted, positions, visible=visible)
