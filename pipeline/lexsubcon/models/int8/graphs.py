"""A BERT-style encoder, or GPT-2, as an ONNX graph with int8 matrix products.

ONNX Runtime's own quantiser takes one range for a whole batch, so a score would depend on what
else is in it. Here every token has its own range, and its states are the same in any company.

States are [token, width], with the sequences of a batch end to end.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lexsubcon.core.vectors import as_array

# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow.
LARGEST_WEIGHT = 63
GELU_FLOOR = -0.17
OUTLIER_CHANNELS = 8
# Its weight is lost even in double precision, but does not underflow, which is many times slower.
LOWEST_SCORE = np.float32(-70)
ONE = np.float32(1)
RUNTIME_DOMAIN = "com.microsoft"
WHOLE_NUMBERS = ("shape", "rows")  # the other inputs are floats

Outliers = Mapping[Any, NDArray[np.intp]]


class Graph:
    def __init__(self, outliers: Outliers) -> None:
        self._outliers = outliers
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, and name its output. An input is such a name, or a constant."""
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"node{len(self._nodes)}.{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def project(self, inputs: str, *layers: Any, floor: float | None = None) -> str:
        """Linear layers, side by side. No part of the range is spent below a `floor`."""
        outliers = self._outliers[layers[0]]
        weights = np.concatenate([as_array(layer.weight) for layer in layers])
        ordinary = np.ones(weights.shape[1], np.float32)
        ordinary[outliers] = 0
        steps = np.maximum(np.abs(weights * ordinary).max(1), 1e-12) / LARGEST_WEIGHT
        integers = np.rint(weights * ordinary / steps[:, None]).astype(np.int8)
        bias = np.concatenate([as_array(layer.bias) for layer in layers])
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

    def normalise(self, inputs: str, norm: Any) -> str:
        gain, shift = as_array(norm.weight), as_array(norm.bias)
        return self.node("LayerNormalization", inputs, gain, shift, epsilon=norm.eps)

    def save(self, path: Path, inputs: Sequence[str], output: str) -> None:
        """The weights go into a file of their own, which is mapped."""
        kinds = {True: TensorProto.INT64, False: TensorProto.FLOAT}
        *given, result = (
            helper.make_tensor_value_info(name, kinds[name in WHOLE_NUMBERS], None)
            for name in (*inputs, output)
        )
        graph = helper.make_graph(self._nodes, "lexsubcon", given, [result], self._constants)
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

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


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


def write_encoder(path: Path, encoder: Any, outliers: Outliers, every_layer: bool) -> None:
    """From summed `embeddings` and an attention `bias` to some `rows` of the layers' states."""
    graph, layers = Graph(outliers), encoder.encoder.layer
    states, earlier = graph.normalise("embeddings", encoder.embeddings.LayerNorm), []
    for layer in layers:
        if encoder.config.model_type == "mpnet":
            own, norm = layer.attention.attn, layer.attention.LayerNorm
            projections, merge = (own.q, own.k, own.v), own.o
        else:
            own, norm = layer.attention.self, layer.attention.output.LayerNorm
            projections, merge = (own.query, own.key, own.value), layer.attention.output.dense
        if every_layer:
            earlier.append(graph.node("Gather", states, "rows"))
        attended = _attend(graph, graph.project(states, *projections), encoder.config)
        if layer is layers[-1]:  # nothing reads the other rows after this
            attended, states = (graph.node("Gather", each, "rows") for each in (attended, states))
        middle = graph.normalise(graph.node("Add", graph.project(attended, merge), states), norm)
        wide = graph.node("Gelu", graph.project(middle, layer.intermediate.dense))
        narrow = graph.project(wide, layer.output.dense, floor=GELU_FLOOR)
        states = graph.normalise(graph.node("Add", narrow, middle), layer.output.LayerNorm)
    stacked = graph.node("Concat", *earlier, states, axis=0)
    graph.save(path, ["embeddings", "bias", "shape", "rows"], stacked)


def write_decoder(path: Path, head: Sequence[Any], outliers: Outliers) -> None:
    """From last `states` to a masked LM's logits."""
    graph = Graph(outliers)
    transform, norm, decoder = head
    normalised = graph.normalise(graph.node("Gelu", graph.project("states", transform)), norm)
    graph.save(path, ["states"], graph.project(normalised, decoder))


def write_gpt2(path: Path, model: Any, outliers: Outliers) -> None:
    """From `embeddings` and a `bias` to some `rows`: a last state, then its logits' log-sum-exp."""
    graph, states, blocks = Graph(outliers), "embeddings", model.base_model.h
    for block in blocks:
        joined = graph.project(graph.normalise(states, block.ln_1), block.attn.c_attn)
        attended = _attend(graph, joined, model.config)
        if block is blocks[-1]:
            attended, states = (graph.node("Gather", each, "rows") for each in (attended, states))
        states = graph.node("Add", states, graph.project(attended, block.attn.c_proj))
        wide = graph.project(graph.normalise(states, block.ln_2), block.mlp.c_fc)
        activated = graph.node("FastGelu", wide, domain=RUNTIME_DOMAIN)
        narrow = graph.project(activated, block.mlp.c_proj, floor=GELU_FLOOR)
        states = graph.node("Add", states, narrow)
    states = graph.normalise(states, model.base_model.ln_f)
    logits = graph.project(states, model.lm_head)
    firsts = (
        graph.node("Gather", x, [0], axis=1) for x in (logits, graph.node("LogSoftmax", logits))
    )
    joined = graph.node("Concat", states, graph.node("Sub", *firsts), axis=1)
    graph.save(path, ["embeddings", "bias", "shape", "rows"], joined)


def _attend(graph: Graph, joined: str, config: Any) -> str:
    """`shape` is that of the `joined` queries, keys and values: [sequence, token, head, width]."""
    by_head = graph.node("Transpose", graph.node("Reshape", joined, "shape"), perm=[0, 2, 1, 3])
    queries, keys, values = graph.nodes(3, "Split", by_head, axis=1, num_outputs=3)
    scale = 1 / math.sqrt(config.hidden_size / config.num_attention_heads)
    scores = graph.node("FusedMatMul", queries, keys, alpha=scale, transB=1, domain=RUNTIME_DOMAIN)
    scores = graph.node("Add", scores, "bias")
    scores = graph.node("Sub", scores, graph.node("ReduceMax", scores, [-1]))
    weights = graph.node("Exp", graph.node("Clip", scores, LOWEST_SCORE))
    # In single precision a sum's last bit depends on where the hidden tokens lie, and the next
    # rounding to int8 would blow that up.
    weights, values = (graph.node("Cast", x, to=TensorProto.DOUBLE) for x in (weights, values))
    sums = graph.node("MatMul", weights, values), graph.node("ReduceSum", weights, [-1])
    mean = graph.node("Div", *(graph.node("Cast", x, to=TensorProto.FLOAT) for x in sums))
    by_token = graph.node("Transpose", mean, perm=[0, 2, 1, 3])
    return graph.node("Reshape", by_token, [-1, config.hidden_size])
