"""A graph in ONNX Runtime."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from lexsubcon.core.threads import CORES
from lexsubcon.core.vectors import Floats

# Packing the weights for the CPU costs as much time as it saves in so many passes.
UNPACKED_PASSES = 4
MEMORY, NO_MEMORY = "memory", np.zeros((1, 1, 0, 1), np.float32)


class OpenGraph:
    """A transformer's graph also reads a memory: the keys and values of an earlier pass."""

    def __init__(self, session: Any, waits: bool) -> None:
        self._session, self._waits = session, waits
        self._outputs = [each.name for each in session.get_outputs()]

    def __call__(self, memory: Sequence[Floats] = (), **inputs: Any) -> Floats:
        return self._run(self._outputs[:1], memory, inputs)[0]

    def with_memory(self, **inputs: Any) -> list[Floats]:
        """The output, and then the memory of this pass."""
        return self._run(self._outputs, (), inputs)

    def _run(self, outputs: list[str], memory: Sequence[Floats], inputs: Any) -> list[Floats]:
        parts = memory or [NO_MEMORY] * (len(self._outputs) - 1)
        inputs |= {f"{MEMORY}{number}": part for number, part in enumerate(parts)}
        with CORES.free_lane if self._waits else nullcontext():
            return list(self._session.run(outputs, inputs))


class Session:
    """For its first few passes it is opened anew on the mapped weights, and then it is kept.

    So a process that gives one answer starts sooner, and never holds all its models at once.
    """

    def __init__(self, graph: Path, waits: bool = True) -> None:
        """Unless it `waits`, a graph is so small that it runs without a lane of its own."""
        self._waits = waits
        self._graph, self._passes, self._lock = graph, 0, Lock()
        self._kept: dict[int, Any] = {}  # by their threads

    def opened(self, passes: int = 1, alone: bool = False) -> OpenGraph:
        """For so many passes. One that runs `alone` gets the cores of all the lanes."""
        threads = CORES.threads if alone else CORES.threads_in_lane
        with self._lock:
            self._passes += passes
            if threads not in self._kept and self._passes > UNPACKED_PASSES:
                self._kept[threads] = self._open(threads, packed=True)
        return OpenGraph(self._kept.get(threads) or self._open(threads, packed=False), self._waits)

    def _open(self, threads: int, packed: bool) -> Any:
        # Its official builds report to Microsoft unless this is set before the import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Several sessions take turns, and the idle ones' threads must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.disable_prepacking", str(int(not packed)))
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        # The graphs are written as they should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
