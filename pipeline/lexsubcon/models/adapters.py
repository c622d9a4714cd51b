"""Low-rank adapters (LoRA), which train a large model in little memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def merged_adapter(model: Any, rank: int) -> Iterator[None]:
    """Inside, only an adapter on each linear layer can be trained. After, it is in the weights."""
    from peft import LoraConfig, get_peft_model  # slow to import

    settings = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    adapted = get_peft_model(model, settings)
    yield
    adapted.merge_and_unload()
