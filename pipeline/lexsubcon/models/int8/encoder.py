"""Runs a prepared encoder."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from lexsubcon.core.threads import free_lanes, side_by_side
from lexsubcon.core.vectors import Floats
from lexsubcon.io.prepared import map_arrays
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.session import Session
from lexsubcon.models.sequences import Collator, TokenSequence

TOKENS_PER_BATCH = 128  # more would push the activations out of the CPU's cache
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
        alike = defaultdict(list)
        for index, each in enumerate(sequences):
            alike[len(each.ids)].append(index)
        batches, share = [], -(-len(sequences) // free_lanes())
        for length, indices in sorted(alike.items(), reverse=True):
            size = min(share, max(1, TOKENS_PER_BATCH // length))
            batches += [indices[first : first + size] for first in range(0, len(indices), size)]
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
        """They have one length."""
        batch, arrays = self._collate(sequences), self._model.arrays
        embeddings = batch.embeddings + arrays["positions"][batch.positions]
        if "segments" in arrays:
            embeddings += arrays["segments"][batch.segments]
        count, length, width = embeddings.shape
        places = np.arange(count * length, dtype=np.int64).reshape(count, length)
        wanted = [own[each.wanted] for own, each in zip(places, sequences, strict=True)]
        rows = np.concatenate(wanted)
        states = encode(
            embeddings=embeddings.reshape(-1, width),
            bias=batch.bias,
            shape=self._model.head_shape(count, length),
            rows=rows,
        )
        ends = np.cumsum(list(map(len, wanted)))
        return np.split(states.reshape(-1, len(rows), width), ends[:-1], axis=1)
