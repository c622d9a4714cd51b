"""Runs an encoder in int8 on the CPU, through ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.int8_graph import encoder_graph, find_outliers, head_graph
from lexsubcon.models.sequences import Collator, TokenSequence

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")
TOKENS_PER_BATCH = 256  # more would push the activations out of the CPU's cache
PROBE = "After a long search, they bought an old boat on the lake. She said it was quite good!"


def open_session(graph: bytes) -> Any:
    # Its official builds report to Microsoft unless this is set before the import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Several sessions take turns, and the idle ones' threads must not spin.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Int8Runner:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        encoder = model.base_model
        config, embeddings = encoder.config, encoder.embeddings
        if config.model_type not in ARCHITECTURES or config.hidden_act != "gelu":
            raise LexSubConError(
                f"int8 is for {', '.join(ARCHITECTURES)} models with GELU, which "
                f"{config.name_or_path} is not: set the config key 'precision' to full"
            )
        self._outliers = find_outliers(model, tokenizer(PROBE)["input_ids"])
        self._session = open_session(encoder_graph(encoder, self._outliers))
        self._collate = Collator(encoder)
        self._positions = as_array(embeddings.position_embeddings.weight)
        segments = getattr(embeddings, "token_type_embeddings", None)
        self._segments = None if segments is None else as_array(segments.weight)

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        alike = defaultdict(list)
        for index, each in enumerate(sequences):
            alike[len(each.ids)].append(index)
        states: dict[int, Floats] = {}
        for length, indices in alike.items():
            size = max(1, TOKENS_PER_BATCH // length)
            for first in range(0, len(indices), size):
                batch = indices[first : first + size]
                layers = self._forward([sequences[index] for index in batch])
                for row, index in enumerate(batch):
                    wanted = sequences[index].wanted
                    states[index] = np.stack([layer[row, wanted] for layer in layers])
        return [states[index] for index in range(len(sequences))]

    def decoder(self, head: Sequence[Any]) -> Callable[[Floats], Floats]:
        session = open_session(head_graph(head, self._outliers))
        return lambda states: session.run(None, {"states": states})[0]

    def _forward(self, sequences: Sequence[TokenSequence]) -> Any:
        batch = self._collate(sequences)
        embeddings = batch.embeddings + self._positions[batch.positions]
        if self._segments is not None:
            embeddings += self._segments[batch.segments]
        return self._session.run(None, {"embeddings": embeddings, "bias": batch.bias})
