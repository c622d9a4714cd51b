"""Each kind of transformer as an int8 graph.

States are [token, width], with the sequences of a batch end to end.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto

from lexsubcon.core.vectors import as_array
from lexsubcon.models.int8.graphs import RUNTIME_DOMAIN, Graph, Outliers
from lexsubcon.models.sequences import HIDDEN, max_tokens

GELU_FLOOR = -0.17
# Its weight is lost even in double precision, but does not underflow, which is many times slower.
LOWEST_SCORE = np.float32(-70)
INPUTS = ("embeddings", "bias", "shape", "rows")


def write_encoder(path: Path, encoder: Any, outliers: Outliers, every_layer: bool) -> None:
    """From summed `embeddings` and an attention `bias` to some `rows` of the layers' states."""
    graph, is_rotary = Graph(outliers), encoder.config.model_type == "modernbert"
    *earlier, last = (_modern_bert if is_rotary else _bert)(graph, encoder)
    wanted = [graph.node("Gather", states, "rows") for states in earlier if every_layer]
    stacked = graph.node("Concat", *wanted, last, axis=0)
    graph.save(path, [*INPUTS, *["positions", "seen_positions"] * is_rotary], stacked)


def _bert(graph: Graph, encoder: Any) -> list[str]:
    """The input's states, then each layer's. The last has only the wanted rows."""
    found, layers = (
        [graph.normalise("embeddings", encoder.embeddings.LayerNorm)],
        encoder.encoder.layer,
    )
    for layer in layers:
        if encoder.config.model_type == "mpnet":
            own, norm = layer.attention.attn, layer.attention.LayerNorm
            projections, merge = (own.q, own.k, own.v), own.o
        else:
            own, norm = layer.attention.self, layer.attention.output.LayerNorm
            projections, merge = (own.query, own.key, own.value), layer.attention.output.dense
        states = found[-1]
        heads = _by_head(graph, graph.project(states, *projections))
        attended = _attend(graph, heads, "bias", encoder.config)
        if layer is layers[-1]:  # nothing reads the other rows after this
            attended, states = (graph.node("Gather", each, "rows") for each in (attended, states))
        middle = graph.normalise(graph.node("Add", graph.project(attended, merge), states), norm)
        wide = graph.node("Gelu", graph.project(middle, layer.intermediate.dense))
        narrow = graph.project(wide, layer.output.dense, floor=GELU_FLOOR)
        found.append(graph.normalise(graph.node("Add", narrow, middle), layer.output.LayerNorm))
    return found


def _modern_bert(graph: Graph, encoder: Any) -> list[str]:
    """Like `_bert`. It also reads `positions` and `seen_positions`, as [sequence, token]."""
    found, config = [graph.normalise("embeddings", encoder.embeddings.norm)], encoder.config
    biases = {"full_attention": "bias", "sliding_attention": _near_only(graph, config)}
    turns = {kind: _turns(graph, encoder, kind) for kind in sorted(set(config.layer_types))}
    for layer in encoder.layers:
        states, kind = found[-1], layer.attention_type
        normalised = states if layer.layer_idx == 0 else graph.normalise(states, layer.attn_norm)
        *compared, values = _by_head(graph, graph.project(normalised, layer.attn.Wqkv))
        turned = (
            graph.node("RotaryEmbedding", each, "positions", *turns[kind], domain=RUNTIME_DOMAIN)
            for each in compared
        )
        attended = _attend(graph, [*turned, values], biases[kind], config)
        if layer is encoder.layers[-1]:
            attended, states = (graph.node("Gather", each, "rows") for each in (attended, states))
        states = graph.node("Add", states, graph.project(attended, layer.attn.Wo))
        both = graph.project(graph.normalise(states, layer.mlp_norm), layer.mlp.Wi)
        wide, gate = graph.nodes(2, "Split", both, axis=1, num_outputs=2)
        gated = graph.node("Mul", graph.node("Gelu", wide), gate)
        found.append(graph.node("Add", states, graph.project(gated, layer.mlp.Wo)))
    return [*found[:-1], graph.normalise(found[-1], encoder.final_norm)]


def _turns(graph: Graph, encoder: Any, kind: str) -> list[str]:
    """The cosines and the sines by which a kind of layer turns a head at each position."""
    places = torch.arange(max_tokens(encoder))[None]
    tables = encoder.rotary_emb(torch.zeros(1), places, kind)
    return [graph.constant(as_array(each[0].chunk(2, -1)[0])) for each in tables]


def _near_only(graph: Graph, config: Any) -> str:
    """The bias of a layer whose tokens see only those within its sliding window."""
    own = graph.node("Unsqueeze", "positions", [1, 3])
    seen = graph.node("Unsqueeze", "seen_positions", [1, 2])
    distance = graph.node("Abs", graph.node("Sub", own, seen))
    is_far = graph.node("Greater", distance, config.sliding_window)
    return graph.node("Where", is_far, HIDDEN, "bias")


def write_decoder(path: Path, head: Sequence[Any], outliers: Outliers) -> None:
    """From last `states` to a masked LM's logits."""
    graph = Graph(outliers)
    transform, norm, decoder = head
    normalised = graph.normalise(graph.node("Gelu", graph.project("states", transform)), norm)
    graph.save(path, ["states"], graph.project(normalised, decoder))


def _by_head(graph: Graph, joined: str) -> list[str]:
    """`shape` is that of the `joined` queries, keys and values: [sequence, token, head, width]."""
    by_head = graph.node("Transpose", graph.node("Reshape", joined, "shape"), perm=[0, 2, 1, 3])
    return graph.nodes(3, "Split", by_head, axis=1, num_outputs=3)


def _attend(graph: Graph, heads: Sequence[str], bias: str, config: Any) -> str:
    queries, (keys, values) = heads[0], map(graph.after_memory, heads[1:])
    scale = 1 / math.sqrt(config.hidden_size / config.num_attention_heads)
    scores = graph.node("FusedMatMul", queries, keys, alpha=scale, transB=1, domain=RUNTIME_DOMAIN)
    scores = graph.node("Add", scores, bias)
    scores = graph.node("Sub", scores, graph.node("ReduceMax", scores, [-1]))
    weights = graph.node("Exp", graph.node("Clip", scores, LOWEST_SCORE))
    # In single precision a sum's last bit depends on where the hidden tokens lie, and the next
    # rounding to int8 would blow that up.
    weights, values = (graph.node("Cast", x, to=TensorProto.DOUBLE) for x in (weights, values))
    sums = graph.node("MatMul", weights, values), graph.node("ReduceSum", weights, [-1])
    mean = graph.node("Div", *(graph.node("Cast", x, to=TensorProto.FLOAT) for x in sums))
    by_token = graph.node("Transpose", mean, perm=[0, 2, 1, 3])
    return graph.node("Reshape", by_token, [-1, config.hidden_size])
