"""Runs a prepared encoder."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from lexsubcon.core.threads import free_lanes, side_by_side
from lexsubcon.core.vectors import Floats
from lexsubcon.io.prepared import map_arrays
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.session import Session
from lexsubcon.models.sequences import HIDDEN, Batch, Collator, TokenSequence

TOKENS_PER_BATCH = 128  # more would push the activations out of the CPU's cache
TOKENS_END_TO_END = 96  # fewer, as attention then grows with the square of them all
# An encoder may return every layer, which takes 100 kB a token in a large model.
TOKENS_AT_ONCE = 6144


class Int8Encoder:
    def __init__(self, model: PreparedModel) -> None:
        self._model, arrays = model, model.arrays
        self.tokenizer, self.max_tokens = model.tokenizer, int(model.facts["max_tokens"])
        self.embeddings, self.head = arrays["words"], map_arrays(model.folder / "head")
        self._collate = Collator(
            self.embeddings, arrays.get("offset_bias"), **model.facts["layout"]
        )
        self.prepared: Path | None = model.folder
        self._encode = Session(model.folder / "model.onnx")
        self._decode = Session(model.folder / "decoder.onnx")

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return dict(self._model.read("words"))

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        if not sequences:
            return []
        batches = _batches([len(each.ids) for each in sequences])
        encode = self._encode.opened(len(sequences))
        found = side_by_side(
            lambda own: self._forward([sequences[i] for i in own], encode), batches
        )
        states: dict[int, Floats] = {}
        for batch, own in zip(batches, found, strict=True):
            states.update(zip(batch, own, strict=True))
        return [states[index] for index in range(len(sequences))]

    def decode(self, states: Floats) -> Floats:
        return self._decode.opened()(states=states)

    def _forward(
        self, sequences: Sequence[TokenSequence], encode: Callable[..., Floats]
    ) -> list[Floats]:
        """Sequences of unlike lengths go end to end, as padding would cost as much as tokens."""
        lengths, arrays = [len(each.ids) for each in sequences], self._model.arrays
        if len(set(lengths)) == 1:
            batch = self._collate(sequences)
        else:
            batch = _end_to_end([self._collate([each]) for each in sequences])
        embeddings, rotary = batch.embeddings, {}
        if "positions" in arrays:
            embeddings += arrays["positions"][batch.positions]
        else:
            rotary = {"positions": batch.positions}
        if "segments" in arrays:
            embeddings += arrays["segments"][batch.segments]
        count, length, width = embeddings.shape
        places = np.split(np.arange(count * length, dtype=np.int64), np.cumsum(lengths[:-1]))
        wanted = [own[each.wanted] for own, each in zip(places, sequences, strict=True)]
        rows = np.concatenate(wanted)
        states = encode(
            embeddings=embeddings.reshape(-1, width),
            bias=batch.bias,
            shape=self._model.head_shape(count, length),
            rows=rows,
            **rotary,
        )
        ends = np.cumsum(list(map(len, wanted)))
        return np.split(states.reshape(-1, len(rows), width), ends[:-1], axis=1)


def _end_to_end(parts: Sequence[Batch]) -> Batch:
    """One sequence, in which no part sees another."""
    ends = np.cumsum([each.positions.size for each in parts])
    bias = np.full((*parts[0].bias.shape[:2], ends[-1], ends[-1]), HIDDEN)
    for part, start, end in zip(parts, [0, *ends], ends, strict=False):
        bias[..., start:end, start:end] = part.bias
    columns = zip(
        *((each.embeddings, each.positions, each.segments) for each in parts), strict=True
    )
    embeddings, positions, segments = map(np.hstack, columns)
    return Batch(embeddings, positions, segments, bias)


def _batches(lengths: Sequence[int]) -> list[list[int]]:
    """A pass reads all the weights, however short it is, so short sequences share one."""
    most = -(-len(lengths) // free_lanes())
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        own = [lengths[each] for each in (*batches[-1], index)] if batches else []
        budget = TOKENS_PER_BATCH if len(set(own)) == 1 else TOKENS_END_TO_END
        if own and len(own) <= most and sum(own) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches
