"""Chooses what runs an encoder."""

from typing import Any

from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.int8 import Int8Runner
from lexsubcon.models.sequences import Runner


def make_runner(model: Any, tokenizer: Any, precision: str, side_by_side: bool = False) -> Runner:
    """The runner takes the model over, and may change its weights."""
    if precision == "int8":
        return Int8Runner(model, tokenizer, side_by_side)
    return TorchRunner((model.half() if precision == "fp16" else model).base_model)
