"""A model's prepared folder: its graphs, its mapped arrays and its tokenizer."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from lexsubcon.core.threads import CORES
from lexsubcon.core.vectors import Floats
from lexsubcon.io.files import sha256
from lexsubcon.io.prepared import code_version, map_arrays, prepared
from lexsubcon.models.hub import is_snapshot, model_identity

MODELS = Path(__file__).parents[1]
WRITERS = ("int8/graphs", "int8/preparing", "adapters", "floating", "sequences", "wordpieces")

logger = logging.getLogger(__name__)
_one_at_a_time = Lock()  # it takes much memory, and threads can't import torch side by side


class PreparedModel:
    """`kind` names a function in `preparing`."""

    def __init__(
        self, kind: str, source: Path, adapter: Path | None = None, skip_layers: int = 0
    ) -> None:
        name = source.parents[1].name.rpartition("--")[2] if is_snapshot(source) else source.name

        def write(draft: Path) -> None:
            logger.info("preparing %s%s, once", name, " with its adapter" * bool(adapter))
            with _one_at_a_time:
                from lexsubcon.models.int8.preparing import KINDS  # loads torch

                KINDS[kind](draft, source, adapter, skip_layers)

        changes = [adapter and adapter.is_file() and sha256(adapter), skip_layers]
        code = code_version(*(MODELS / f"{module}.py" for module in WRITERS))
        identity = [kind, model_identity(source), changes, code]
        self.folder = prepared(name[:40], identity, write, source.resolve())
        self.facts = self.read("facts")
        self.arrays = map_arrays(self.folder)
        if (self.folder / "tokenizer.json").exists():
            self.tokenizer: Any = Tokenizer(self.folder / "tokenizer.json", self.facts)
        else:  # a few tokenizers are written in Python
            from lexsubcon.models.loading import load_tokenizer

            self.tokenizer = load_tokenizer(source)

    def read(self, name: str) -> Any:
        return json.loads((self.folder / f"{name}.json").read_bytes())

    def head_shape(self, sequences: int, tokens: int) -> Any:
        """A graph's input `shape`."""
        return np.array([sequences, tokens, 3 * self.facts["heads"], -1], np.int64)


class Session:
    def __init__(self, graph: Path) -> None:
        # Its official builds report to Microsoft unless this is set before the import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES.threads_in_lane
        # Several sessions take turns, and the idle ones' threads must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        # The graphs are written as they should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: Any) -> Floats:
        with CORES.free_lane:
            output: Floats = self._session.run(None, inputs)[0]
        return output


class Tokenizer:
    """As much of a transformers tokenizer as the models use, without importing transformers."""

    def __init__(self, path: Path, facts: dict[str, Any]) -> None:
        import tokenizers

        self._backend = tokenizers.Tokenizer.from_file(str(path))
        self._backend.encode_special_tokens = True  # "[MASK]" in a user's text is text
        self._has_segments = "token_type_ids" in facts["tokenizer_outputs"]
        vars(self).update(facts["special_tokens"])

    def __call__(
        self,
        texts: Sequence[str],
        seconds: Sequence[str] = (),
        *,
        add_special_tokens: bool = True,
        return_offsets_mapping: bool = False,
        **_: object,  # whether it truncates was set when it was prepared
    ) -> dict[str, list[Any]]:
        inputs = zip(texts, seconds or [None] * len(texts), strict=True)
        found = [
            self._backend.encode(*each, add_special_tokens=add_special_tokens) for each in inputs
        ]
        encoded = {"input_ids": [each.ids for each in found]}
        if seconds and self._has_segments:
            encoded["token_type_ids"] = [each.type_ids for each in found]
        if return_offsets_mapping:
            encoded["offset_mapping"] = [each.offsets for each in found]
        return encoded
