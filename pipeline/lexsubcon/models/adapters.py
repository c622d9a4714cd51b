"""Low-rank adapters (LoRA), which train a large model in little memory and make a small file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from lexsubcon.core.errors import LexSubConError, gpu_too_small
from lexsubcon.core.vectors import Floats
from lexsubcon.models.adapter_files import HEAD, STORED, read_arrays, write_arrays
from lexsubcon.models.device import is_out_of_memory

SCALE = 2


def add_adapter(model: Any, rank: int, layers: str | list[str] = "all-linear") -> Any:
    """From now on, only an adapter on each of these linear layers can be trained."""
    from peft import LoraConfig, get_peft_model  # slow to import

    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=SCALE * rank, target_modules=layers))


@contextmanager
def merged_adapter(model: Any, rank: int) -> Iterator[None]:
    """Inside, the model has an adapter. After, that is in its weights."""
    adapted = add_adapter(model, rank)
    yield
    adapted.merge_and_unload()


def blocks_of(encoder: Any) -> Any:
    return encoder.layers if encoder.config.model_type == "modernbert" else encoder.encoder.layer


def upper_layers(encoder: Any) -> list[str]:
    """The linear layers above the lowest sixth, which gains little and is quicker frozen."""
    blocks = blocks_of(encoder)
    upper = set(blocks[len(blocks) // 6 :].modules())
    named = encoder.named_modules()
    return [name for name, each in named if each in upper and isinstance(each, torch.nn.Linear)]


def write_adapter(
    path: Path, encoder: Any, head: Mapping[str, torch.Tensor], stored: Mapping[str, Any]
) -> None:
    """A layer's weights change by its `up` times its `down`. The `head` scores with the states."""
    tensors = {HEAD + name: each for name, each in head.items()}
    for name, layer in encoder.named_modules():
        if hasattr(layer, "lora_A"):
            tensors[f"{name}.down"] = layer.lora_A["default"].weight
            tensors[f"{name}.up"] = layer.lora_B["default"].weight * SCALE
    halved = {name: each.detach().half().cpu().numpy() for name, each in tensors.items()}
    write_arrays(path, halved | {STORED + name: each for name, each in stored.items()})


@torch.no_grad()
def merge_adapter(path: Path, encoder: Any) -> dict[str, Floats]:
    """Adds a stored adapter to the encoder's weights, and returns its head."""
    arrays = read_arrays(path)
    for name in [each.removesuffix(".up") for each in arrays if each.endswith(".up")]:
        try:
            weight = encoder.get_submodule(name).weight
            up, down = (weight.new_tensor(arrays[f"{name}.{half}"]) for half in ("up", "down"))
            weight.addmm_(up, down)  # a copy would lie in memory beside the mapped file
        except (AttributeError, RuntimeError) as error:
            if is_out_of_memory(error):
                raise gpu_too_small(f"the adapter {path}") from error
            raise LexSubConError(f"{path} is no adapter for {encoder.name_or_path}") from error
    names = (name for name in arrays if name.startswith(HEAD))
    return {name.removeprefix(HEAD): arrays[name].astype("float32") for name in names}
