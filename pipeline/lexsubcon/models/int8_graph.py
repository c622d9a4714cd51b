"""A BERT-style encoder, or GPT-2, as an ONNX graph with int8 matrix products.

ONNX Runtime's own quantiser takes one range for a whole batch, so a score would depend on what
else is in it. Here every token has its own range, and its states are the same in any company.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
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
ONE = np.float32(1)
RUNTIME_DOMAIN = "com.microsoft"

Outliers = Mapping[Any, NDArray[np.intp]]


class Graph:
    def __init__(self, outliers: Outliers) -> None:
        self._outliers = outliers
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, and name its output. An input is such a name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def project(self, inputs: str, *layers: Any, floor: float | None = None) -> list[str]:
        """Linear layers on the same inputs. No part of the range is spent below a `floor`."""
        outliers = self._outliers[layers[0]]
        ordinary = np.ones(layers[0].in_features, np.float32)
        ordinary[outliers] = 0
        rounded, step, zero = self._round(self.node("Mul", inputs, ordinary), floor)
        unrounded = self.node("Gather", inputs, outliers, axis=-1)
        outputs = []
        for layer in layers:
            weights = as_array(layer.weight)
            steps = np.maximum(np.abs(weights * ordinary).max(1), 1e-12) / LARGEST_WEIGHT
            integers = np.rint(weights * ordinary / steps[:, None]).astype(np.int8)
            bias = as_array(layer.bias) + (floor or 0) * steps * integers.sum(1, dtype=np.float32)
            product = self.node(
                "MatMulIntegerToFloat", rounded, integers.T, ONE, steps, zero, domain=RUNTIME_DOMAIN
            )
            rest = self.node("MatMul", unrounded, weights.T[outliers])
            total = self.node("Add", self.node("Mul", product, step), rest)
            outputs.append(self.node("Add", total, bias))
        return outputs

    def normalise(self, inputs: str, norm: Any) -> str:
        gain, shift = as_array(norm.weight), as_array(norm.bias)
        return self.node("LayerNormalization", inputs, gain, shift, epsilon=norm.eps)

    def serialise(
        self, inputs: list[str], outputs: list[str], indices: Sequence[str] = ()
    ) -> bytes:
        """`indices` are further inputs, of whole numbers."""
        floats, whole = TensorProto.FLOAT, TensorProto.INT64
        given, results, numbers = (
            [helper.make_tensor_value_info(name, kind, None) for name in names]
            for names, kind in ((inputs, floats), (outputs, floats), (indices, whole))
        )
        given += numbers
        graph = helper.make_graph(self._nodes, "lexsubcon", given, results, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        return bytes(model.SerializeToString())

    def _round(self, inputs: str, floor: float | None) -> tuple[str, str, np.uint8]:
        """Each token's values as bytes, what one step of them is worth, and the byte for 0."""
        if floor is None:
            sizes, zero = self.node("Abs", inputs), np.uint8(128)
        else:
            inputs = sizes = self.node("Sub", inputs, np.float32(floor))
            zero = np.uint8(0)
        step = self.node("Mul", self.node("ReduceMax", sizes, [-1]), ONE / (255 - zero))
        step = self.node("Max", step, np.float32(1e-12))
        return self.node("QuantizeLinear", self.node("Div", inputs, step), ONE, zero), step, zero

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


def encoder_graph(encoder: Any, outliers: Outliers) -> bytes:
    """From summed `embeddings` and an attention `bias` to the states of every layer."""
    graph = Graph(outliers)
    states = [graph.normalise("embeddings", encoder.embeddings.LayerNorm)]
    for layer in encoder.encoder.layer:
        if encoder.config.model_type == "mpnet":
            own, norm = layer.attention.attn, layer.attention.LayerNorm
            projections, merge = (own.q, own.k, own.v), own.o
        else:
            own, norm = layer.attention.self, layer.attention.output.LayerNorm
            projections, merge = (own.query, own.key, own.value), layer.attention.output.dense
        projected = graph.project(states[-1], *projections)
        (attended,) = graph.project(_attend(graph, projected, encoder.config), merge)
        middle = graph.normalise(graph.node("Add", attended, states[-1]), norm)
        (wide,) = graph.project(middle, layer.intermediate.dense)
        (narrow,) = graph.project(graph.node("Gelu", wide), layer.output.dense, floor=GELU_FLOOR)
        states.append(graph.normalise(graph.node("Add", narrow, middle), layer.output.LayerNorm))
    return graph.serialise(["embeddings", "bias"], states)


def head_graph(head: Sequence[Any], outliers: Outliers) -> bytes:
    """From last `states` to a masked LM's logits."""
    graph = Graph(outliers)
    transform, norm, decoder = head
    (transformed,) = graph.project("states", transform)
    normalised = graph.normalise(graph.node("Gelu", transformed), norm)
    return graph.serialise(["states"], graph.project(normalised, decoder))


def gpt2_graph(model: Any, outliers: Outliers) -> bytes:
    """From `embeddings` and a `bias` to the log-probabilities of `pairs` of a row and a token.

    Only the `rows` are decoded, and the pairs count within those.
    """
    graph, states, width = Graph(outliers), "embeddings", model.config.hidden_size
    for block in model.base_model.h:
        (joined,) = graph.project(graph.normalise(states, block.ln_1), block.attn.c_attn)
        firsts = range(0, 3 * width, width)
        projected = [graph.node("Slice", joined, [at], [at + width], [-1]) for at in firsts]
        (attended,) = graph.project(_attend(graph, projected, model.config), block.attn.c_proj)
        states = graph.node("Add", states, attended)
        (wide,) = graph.project(graph.normalise(states, block.ln_2), block.mlp.c_fc)
        activated = graph.node("Gelu", wide, approximate="tanh")
        (narrow,) = graph.project(activated, block.mlp.c_proj, floor=GELU_FLOOR)
        states = graph.node("Add", states, narrow)
    wanted = graph.node("Gather", graph.node("Squeeze", states, [0]), "rows")
    (logits,) = graph.project(graph.normalise(wanted, model.base_model.ln_f), model.lm_head)
    chosen = graph.node("GatherND", graph.node("LogSoftmax", logits), "pairs")
    return graph.serialise(["embeddings", "bias"], [chosen], ["rows", "pairs"])


def _attend(graph: Graph, projected: list[str], config: Any) -> str:
    heads = config.num_attention_heads
    queries, keys, values = (
        graph.node("Transpose", graph.node("Reshape", each, [0, 0, heads, -1]), perm=order)
        for each, order in zip(projected, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
    )
    scale = np.float32(1 / math.sqrt(config.hidden_size / heads))
    scores = graph.node("Mul", graph.node("MatMul", queries, keys), scale)
    scores = graph.node("Add", scores, "bias")
    weights = graph.node("Exp", graph.node("Sub", scores, graph.node("ReduceMax", scores, [-1])))
    # In single precision a sum's last bit depends on where the hidden tokens lie, and the next
    # rounding to int8 would blow that up.
    weights, values = (graph.node("Cast", x, to=TensorProto.DOUBLE) for x in (weights, values))
    total = graph.node("ReduceSum", weights, [-1])
    mean = graph.node("Div", graph.node("MatMul", weights, values), total)
    mean = graph.node("Cast", mean, to=TensorProto.FLOAT)
    return graph.node("Reshape", graph.node("Transpose", mean, perm=[0, 2, 1, 3]), [0, 0, -1])
