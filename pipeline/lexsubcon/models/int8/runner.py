"""Runs a prepared transformer on token sequences, in as few passes as keep the lanes busy.

A context that several sequences begin with is read once, and they attend to its keys and values.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.threads import CORES, side_by_side
from lexsubcon.core.vectors import Floats
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.session import OpenGraph, Session
from lexsubcon.models.sequences import HIDDEN, Batch, Collator, TokenSequence

TOKENS_PER_BATCH = 128  # more would push the activations out of the CPU's cache
TOKENS_END_TO_END = 96  # fewer, as attention then grows with the square of them all


class Context(NamedTuple):
    rows: list[int]  # its tokens that are wanted, in order
    states: Floats  # theirs, as [layer, token, width]
    memory: Sequence[Floats]  # each layer's keys and values


class Runner:
    def __init__(self, model: PreparedModel) -> None:
        self._model, arrays = model, model.arrays
        self._collate = Collator(
            arrays["words"], arrays.get("offset_bias"), **model.facts["layout"]
        )
        self._session = Session(model.folder / "model.onnx")
        self._ahead: dict[object, Future[Context]] = {}

    def read_ahead(self, sequence: TokenSequence, background: Executor) -> None:
        """Starts on its context, for a later `run`. Only the latest such context is kept."""
        reading = background.submit(self._context_pass([sequence], self._session.opened()))
        self._ahead = {_request(sequence): reading}

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        """For each sequence, its wanted states as [layer, token, width]."""
        if not sequences:
            return []
        graph = self._session.opened(len(sequences))
        contexts = self._contexts(sequences, graph)

        def read(batch: list[int]) -> list[Floats]:
            if batch[0] in contexts:
                return [self._read_rest(sequences[batch[0]], contexts[batch[0]](), graph)]
            return self._read_together([sequences[place] for place in batch], graph)

        lengths = {i: len(each.ids) for i, each in enumerate(sequences) if i not in contexts}
        batches = _batches(lengths) + [[place] for place in contexts]
        states: dict[int, Floats] = {}
        for batch, own in zip(batches, side_by_side(read, batches), strict=True):
            states.update(zip(batch, own, strict=True))
        return [states[place] for place in range(len(sequences))]

    def _contexts(
        self, sequences: Sequence[TokenSequence], graph: OpenGraph
    ) -> dict[int, Callable[[], Context]]:
        """Those that are read ahead or shared, by their sequences' places."""
        contexts, readers = dict[int, Callable[[], Context]](), defaultdict[object, list[int]](list)
        for place, each in enumerate(sequences):
            if each.context and (reading := self._ahead.get(_request(each))):
                contexts[place] = reading.result
            elif each.context:
                readers[_context_key(each)].append(place)

        def share(places: list[int]) -> None:
            context = self._context_pass([sequences[place] for place in places], graph)()
            contexts.update(dict.fromkeys(places, lambda: context))

        side_by_side(share, (places for places in readers.values() if len(places) > 1))
        return contexts

    def _context_pass(
        self, readers: Sequence[TokenSequence], graph: OpenGraph
    ) -> Callable[[], Context]:
        """Its inputs are made now, as a thread in the background would wait for the GIL."""
        rows = sorted({row for each in readers for row in _wanted_in_context(each)}) or [0]
        inputs = self._inputs(_first_tokens(self._collate(readers[:1]), readers[0].context))

        def read() -> Context:
            states, *memory = graph.with_memory(**inputs, rows=np.array(rows, np.int64))
            return Context(rows, _by_layer(states, rows), memory)

        return read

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


def _context_key(sequence: TokenSequence) -> object:
    return tuple(sequence.ids[: sequence.context]), sequence.second_segment


def _request(sequence: TokenSequence) -> object:
    return _context_key(sequence), *_wanted_in_context(sequence)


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
    most = -(-len(lengths) // CORES.lanes)
    batches: list[list[int]] = []
    for index in sorted(lengths, key=lambda index: -lengths[index]):
        own = [lengths[each] for each in (*batches[-1], index)] if batches else []
        budget = TOKENS_PER_BATCH if len(set(own)) == 1 else TOKENS_END_TO_END
        if own and len(own) <= most and sum(own) <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches
