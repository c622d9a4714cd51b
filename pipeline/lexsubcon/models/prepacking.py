"""Runs fp32 linear layers on x86 CPUs through oneDNN, with their weights laid out once."""

import platform
from functools import partial
from typing import Any

import torch


def prepack_linear_layers(model: torch.nn.Module, device: str) -> None:
    """The model can't be trained or moved afterwards."""
    on_x86 = device == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    if not (on_x86 and torch.backends.mkldnn.is_available()):  # type: ignore[no-untyped-call]
        return
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach())
            layer.forward = partial(_linear, packed, layer.bias)  # type: ignore[method-assign]


def _linear(weight: torch.Tensor, bias: torch.Tensor | None, inputs: torch.Tensor) -> Any:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
