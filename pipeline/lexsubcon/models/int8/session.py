"""A graph in ONNX Runtime."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

from lexsubcon.core.threads import CORES
from lexsubcon.core.vectors import Floats

# Packing the weights for the CPU costs as much time as it saves in so many passes.
UNPACKED_PASSES = 4


class Session:
    """For its first few passes it is opened anew on the mapped weights, and then it is kept.

    So a process that gives one answer starts sooner, and never holds all its models at once.
    """

    def __init__(self, graph: Path, waits: bool = True) -> None:
        """Unless it `waits`, a graph is so small that it runs without a lane of its own."""
        self._waits = waits
        self._graph, self._passes, self._lock = graph, 0, Lock()
        self._kept: Any = None

    def opened(self, passes: int = 1) -> Callable[..., Floats]:
        """A function from the graph's inputs to its output, for so many passes."""
        with self._lock:
            self._passes += passes
            if self._kept is None and self._passes > UNPACKED_PASSES:
                self._kept = self._open(packed=True)
        session = self._kept or self._open(packed=False)

        def run(**inputs: Any) -> Floats:
            with CORES.free_lane if self._waits else nullcontext():
                output: Floats = session.run(None, inputs)[0]
            return output

        return run

    def _open(self, packed: bool) -> Any:
        # Its official builds report to Microsoft unless this is set before the import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = CORES.threads_in_lane
        # Several sessions take turns, and the idle ones' threads must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.disable_prepacking", str(int(not packed)))
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        # The graphs are written as they should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
