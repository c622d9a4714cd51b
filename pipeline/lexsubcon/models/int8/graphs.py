"""Builds an ONNX graph with int8 matrix products.

ONNX Runtime's own quantiser takes one range for a whole batch, so a score would depend on what
else is in it. Here every token has its own range, and its states are the same in any company.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.int8.session import MEMORY

# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow.
LARGEST_WEIGHT = 63
OUTLIER_CHANNELS = 8
ONE = np.float32(1)
RUNTIME_DOMAIN = "com.microsoft"
WHOLE_NUMBERS = ("shape", "rows", "positions", "seen_positions")  # the other inputs are floats

Outliers = Mapping[Any, NDArray[np.intp]]


class Graph:
    def __init__(self, outliers: Outliers) -> None:
        self._outliers = outliers
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._remembered: dict[str, str] = {}  # each input from an earlier pass, and its output

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, and name its output. An input is such a name, or a constant."""
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = [f"node{len(self._nodes)}.{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def project(self, inputs: str, *layers: Any, floor: float | None = None) -> str:
        """Linear layers, side by side. No part of the range is spent below a `floor`."""
        outliers = self._outliers[layers[0]]
        weights = np.concatenate([as_array(layer.weight) for layer in layers])
        ordinary = np.ones(weights.shape[1], np.float32)
        ordinary[outliers] = 0
        steps = np.maximum(np.abs(weights * ordinary).max(1), 1e-12) / LARGEST_WEIGHT
        integers = np.rint(weights * ordinary / steps[:, None]).astype(np.int8)
        bias = np.concatenate([_bias(layer) for layer in layers])
        bias += (floor or 0) * steps * integers.sum(1, dtype=np.float32)

        rounded, step, zero = self._round(inputs, ordinary, floor)
        product = self.node(
            "MatMulIntegerToFloat", rounded, integers.T, ONE, steps, zero, domain=RUNTIME_DOMAIN
        )
        # One more channel, which is always 1, adds the bias in the same step as the outliers.
        unrounded = self.node("Gather", inputs, outliers, axis=1)
        unrounded = self.node("Pad", unrounded, [0, 0, 0, 1], ONE)
        rest = np.vstack([weights.T[outliers], bias])
        # With an alpha of 1, a lone token would take another kernel, whose last bit differs.
        return self.node("Gemm", unrounded, 2 * rest, self.node("Mul", product, step), alpha=0.5)

    def after_memory(self, by_head: str) -> str:
        """Keys or values, behind those of an earlier pass. They become an output too."""
        earlier = f"{MEMORY}{len(self._remembered)}"
        self._remembered[earlier] = by_head
        return self.node("Concat", earlier, by_head, axis=2)

    def normalise(self, inputs: str, norm: Any) -> str:
        gain, shift = as_array(norm.weight), _bias(norm)
        return self.node("LayerNormalization", inputs, gain, shift, epsilon=norm.eps)

    def save(self, path: Path, inputs: Sequence[str], output: str) -> None:
        """The weights go into a file of their own, which is mapped."""
        kinds = {True: TensorProto.INT64, False: TensorProto.FLOAT}
        given, results = (
            [helper.make_tensor_value_info(n, kinds[n in WHOLE_NUMBERS], None) for n in names]
            for names in ([*inputs, *self._remembered], [output, *self._remembered.values()])
        )
        graph = helper.make_graph(self._nodes, "lexsubcon", given, results, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        onnx.save_model(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def _round(self, inputs: str, ordinary: Any, floor: float | None) -> tuple[str, str, np.uint8]:
        """Each token's values as bytes, what one step of them is worth, and the byte for 0.

        The outliers overflow, which does no harm, as their weights are 0.
        """
        if floor is None:
            sizes, zero = self.node("Abs", inputs), np.uint8(128)
        else:
            inputs = sizes = self.node("Sub", inputs, np.float32(floor))
            zero = np.uint8(0)
        step = self.node("ReduceMax", self.node("Mul", sizes, ordinary / (255 - zero)), [1])
        step = self.node("Clip", step, np.float32(1e-12))
        by_token = self.node("Squeeze", step, [1])
        zeros = self.node("Expand", zero, self.node("Shape", by_token))
        return self.node("QuantizeLinear", inputs, by_token, zeros, axis=0), step, zero


def _bias(layer: Any) -> Floats:
    return np.zeros(len(layer.weight), np.float32) if layer.bias is None else as_array(layer.bias)


def find_outliers(model: Any, probe: Sequence[int]) -> Outliers:
    """For each linear layer, the input channels that are largest on the tokens `probe`.

    A few channels dwarf the others in any text, above all at [SEP], and would use up the range.
    They stay in fp32.
    """
    found = {}

    def note(layer: Any, inputs: Any) -> None:
        sizes = np.abs(as_array(inputs[0])).reshape(-1, layer.in_features).max(0)
        found[layer] = np.sort(np.argsort(-sizes, kind="stable")[:OUTLIER_CHANNELS])

    with ExitStack() as hooks, torch.inference_mode():
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(note))
        model(torch.tensor([probe]))
    return found
