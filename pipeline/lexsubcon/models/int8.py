"""Runs an encoder in int8 on the CPU, through ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.int8_graph import encoder_graph, find_outliers, head_graph
from lexsubcon.models.sequences import Collator, TokenSequence

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")
TOKENS_PER_BATCH = 256  # more would push the activations out of the CPU's cache
# A runner returns every layer, which takes 100 kB a token in a large model.
TOKENS_AT_ONCE = 6144
PROBE = "After a long search, they bought an old boat on the lake. She said it was quite good!"


def open_session(graph: bytes, threads: int) -> Any:
    # Its official builds report to Microsoft unless this is set before the import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Several sessions take turns, and the idle ones' threads must not spin.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def can_run(config: Any) -> bool:
    return config.model_type in ARCHITECTURES and config.hidden_act == "gelu"


class Int8Runner:
    """With `side_by_side`, each thread takes whole batches: faster, if there are many at once."""

    def __init__(self, model: Any, tokenizer: Any, side_by_side: bool = False) -> None:
        encoder = model.base_model
        config, embeddings = encoder.config, encoder.embeddings
        if not can_run(config):
            raise LexSubConError(
                f"int8 is for {', '.join(ARCHITECTURES)} models with GELU, which "
                f"{config.name_or_path} is not: set the config key 'precision' to full"
            )
        self._outliers = find_outliers(model, tokenizer(PROBE)["input_ids"])
        self._threads = torch.get_num_threads()
        self._workers = self._threads if side_by_side else 1
        graph = encoder_graph(encoder, self._outliers)
        self._session = open_session(graph, self._threads // self._workers)
        self._collate = Collator(encoder)
        self._positions = as_array(embeddings.position_embeddings.weight)
        segments = getattr(embeddings, "token_type_embeddings", None)
        self._segments = None if segments is None else as_array(segments.weight)

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        alike = defaultdict(list)
        for index, each in enumerate(sequences):
            alike[len(each.ids)].append(index)
        batches = []
        for length, indices in alike.items():
            size = max(1, TOKENS_PER_BATCH // length)
            batches += [indices[first : first + size] for first in range(0, len(indices), size)]
        states: dict[int, Floats] = {}

        def run_batch(batch: list[int]) -> None:
            layers = self._forward([sequences[index] for index in batch])
            for row, index in enumerate(batch):
                states[index] = np.stack([layer[row, sequences[index].wanted] for layer in layers])

        with ThreadPoolExecutor(self._workers) as pool:
            list((pool.map if self._workers > 1 else map)(run_batch, batches))
        return [states[index] for index in range(len(sequences))]

    def decoder(self, head: Sequence[Any]) -> Callable[[Floats], Floats]:
        session = open_session(head_graph(head, self._outliers), self._threads)
        return lambda states: session.run(None, {"states": states})[0]

    def _forward(self, sequences: Sequence[TokenSequence]) -> Any:
        batch = self._collate(sequences)
        embeddings = batch.embeddings + self._positions[batch.positions]
        if self._segments is not None:
            embeddings += self._segments[batch.segments]
        return self._session.run(None, {"embeddings": embeddings, "bias": batch.bias})
