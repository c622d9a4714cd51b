"""Runs a prepared transformer on token sequences, in as few passes as keep the lanes busy.

A context that several sequences begin with is read once, and they attend to its keys and values.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.threads import free_lanes, side_by_side
from lexsubcon.core.vectors import Floats
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.session import OpenGraph, Session
from lexsubcon.models.sequences import HIDDEN, Batch, Collator, TokenSequence

TOKENS_PER_BATCH = 128  # more would push the activations out of the CPU's cache
TOKENS_END_TO_END = 120  # fewer, as attention then grows with the square of them all


class Context(NamedTuple):
    rows: list[int]  # its tokens that are wanted, in order
    states: Floats  # theirs, as [layer, token, width]
    memory: Sequence[Floats]  # each layer's keys and values


class Runner:
    def __init__(self, model: PreparedModel) -> None:
        self._model, arrays = model, model.arrays
        layout = {**model.facts["layout"], "heads": model.facts["heads"]}
        self._collate = Collator(arrays["words"], arrays.get("offset_bias"), **layout)
        self._session = Session(model.folder / "model.onnx")

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        """For each sequence, its wanted states as [layer, token, width]."""
        if not sequences:
            return []
        graph = self._session.opened(len(sequences), alone=len(sequences) == 1 and free_lanes() > 1)
        contexts = self._contexts(sequences, graph)

        def read(batch: list[int]) -> list[Floats]:
            if batch[0] in contexts:
                return [self._read_rest(sequences[batch[0]], contexts[batch[0]], graph)]
            return self._read_together([sequences[place] for place in batch], graph)

        lengths = {i: len(each.ids) for i, each in enumerate(sequences) if i not in contexts}
        batches = _batches(lengths) + [[place] for place in contexts]
        states: dict[int, Floats] = {}
        for batch, own in zip(batches, side_by_side(read, batches), strict=True):
            states.update(zip(batch, own, strict=True))
        return [states[place] for place in range(len(sequences))]

    def _contexts(self, sequences: Sequence[TokenSequence], graph: OpenGraph) -> dict[int, Context]:
        """Those that are shared, by their sequences' places."""
        readers = defaultdict[object, list[int]](list)
        for place, each in enumerate(sequences):
            if each.context:
                readers[tuple(each.ids[: each.context]), each.second_segment].append(place)

        def read(places: list[int]) -> Context:
            first = sequences[places[0]]
            rows = sorted({row for p in places for row in _wanted_in_context(sequences[p])}) or [0]
            inputs = self._inputs(_first_tokens(self._collate([first]), first.context))
            states, *memory = graph.with_memory(**inputs, rows=np.array(rows, np.int64))
            return Context(rows, _by_layer(states, rows), memory)

        shared = [places for places in readers.values() if len(places) > 1]
        found = zip(shared, side_by_side(read, shared), strict=True)
        return {place: context for places, context in found for place in places}

    def _read_rest(self, sequence: TokenSequence, context: Context, graph: OpenGraph) -> Floats:
        wanted = _wanted(sequence)
        is_new = wanted >= sequence.context
        states = context.states[:, np.searchsorted(context.rows, np.where(is_new, 0, wanted))]
        if len(rows := wanted[is_new] - sequence.context):
            inputs = self._inputs(self._collate([sequence]), sequence.context)
            states[:, is_new] = _by_layer(graph(context.memory, **inputs, rows=rows), rows)
        return states

    def _read_together(self, sequences: Sequence[TokenSequence], graph: OpenGraph) -> list[Floats]:
        """Sequences of unlike lengths go end to end, as padding would cost as much as tokens."""
        lengths = [len(each.ids) for each in sequences]
        if len(set(lengths)) == 1:
            batch = self._collate(sequences)
        else:
            batch = _end_to_end([self._collate([each]) for each in sequences])
        places = np.split(np.arange(sum(lengths), dtype=np.int64), np.cumsum(lengths[:-1]))
        wanted = [own[each.wanted] for own, each in zip(places, sequences, strict=True)]
        rows, ends = np.concatenate(wanted), np.cumsum(list(map(len, wanted)))
        return np.split(_by_layer(graph(**self._inputs(batch), rows=rows), rows), ends[:-1], axis=1)

    def _inputs(self, batch: Batch, first: int = 0) -> dict[str, Any]:
        """For the tokens from the `first` on."""
        arrays, inputs = self._model.arrays, dict[str, Any](bias=batch.bias[:, :, first:])
        embeddings, positions = batch.embeddings[:, first:], batch.positions[:, first:]
        if "positions" in arrays:
            embeddings += arrays["positions"][positions]
        else:
            inputs |= {"positions": positions, "seen_positions": batch.positions}
        if "segments" in arrays:
            embeddings += arrays["segments"][batch.segments[:, first:]]
        count, length, width = embeddings.shape
        shape = np.array([count, length, 3 * self._model.facts["heads"], -1], np.int64)
        return inputs | {"embeddings": embeddings.reshape(-1, width), "shape": shape}


def _wanted_in_context(sequence: TokenSequence) -> list[int]:
    return [row for row in _wanted(sequence).tolist() if row < sequence.context]


def _wanted(sequence: TokenSequence) -> NDArray[np.int64]:
    return np.arange(len(sequence.ids), dtype=np.int64)[sequence.wanted]


def _by_layer(states: Floats, rows: Any) -> Floats:
    return states.reshape(-1, len(rows), states.shape[1])


def _first_tokens(batch: Batch, count: int) -> Batch:
    first = np.s_[:, :count]
    bias = batch.bias[..., :count, :count]
    return Batch(batch.embeddings[first], batch.positions[first], batch.segments[first], bias)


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


def _batches(lengths: Mapping[int, int]) -> list[list[int]]:
    """A pass reads all the weights, however short it is, so short sequences share one."""
    most = -(-len(lengths) // free_lanes())
    batches: list[list[int]] = []
    for index in sorted(lengths, key=lambda index: -lengths[index]):
        own = [lengths[each] for each in (*batches[-1], index)] if batches else []
        budget = TOKENS_PER_BATCH if len(set(own)) == 1 else TOKENS_END_TO_END
        if own and len(own) <= most and sum(own) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches
