"""Encodes many words in one target's slot, against context states that are computed once."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.threads import free_lanes
from lexsubcon.core.vectors import Floats
from lexsubcon.models.int8.kinds import can_run, read_config
from lexsubcon.models.runners import open_encoder
from lexsubcon.models.sequences import TokenSequence, filler_groups
from lexsubcon.models.wordpieces import Encoding, WordPieces


class SlotEncoder(WordPieces):
    """It runs the lowest layers, of which `depth` is the share, if the model can be cut."""

    def __init__(
        self,
        folder: Path,
        device: str,
        precision: str,
        adapter: Path | None = None,
        depth: float = 1,
    ) -> None:
        config = read_config(folder)
        layers = config.get("num_hidden_layers", 1) if can_run(config) else 1
        unread = layers - max(1, round(depth * layers))
        self._encoder = open_encoder(folder, device, precision, adapter=adapter, skip_layers=unread)
        super().__init__(self._encoder.tokenizer, self._encoder.max_tokens)
        self.head = self._encoder.head

    def states(self, questions: Sequence[tuple[Instance, Sequence[str]]]) -> Iterator[Floats]:
        """For each instance and its words: [layer, word, width], each word's pieces averaged.

        The target is word 0 and the mask token is word 1. The given words follow.
        """
        sequences, layouts = [], []
        lanes = free_lanes() if self._encoder.prepared and len(questions) == 1 else 1
        for instance, words in questions:
            sentence, fillers = slot_fillers(self, instance, words)
            groups = list(filler_groups(fillers, lanes))
            sequences += [with_slots(sentence, group) for group in groups]
            layouts.append((len(groups), [sentence.end - sentence.start, *map(len, fillers)]))
        outputs = iter(self._encoder.run(sequences))
        for count, lengths in layouts:
            first, *later = (next(outputs) for _ in range(count))
            pieces = np.concatenate([first, *(each[:, lengths[0] :] for each in later)], axis=1)
            ends = np.cumsum(lengths)
            means = pieces[:, ends - 1]
            for word in np.flatnonzero(np.greater(lengths, 1)):
                means[:, word] = pieces[:, ends[word] - lengths[word] : ends[word]].mean(1)
            yield means


def slot_fillers(
    tokenizer: WordPieces, instance: Instance, words: Sequence[str]
) -> tuple[Encoding, list[list[int]]]:
    """The sentence, and the pieces of the mask token and of each word in its target's place."""
    sentence, *others = tokenizer.encode(instance, [instance.target, *words])
    return sentence, [[tokenizer.mask_id], *(each.ids[each.start : each.end] for each in others)]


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
    return TokenSequence(ids, wanted, positions, visible=visible, context=length)
