"""Trains any model with AdamW, and goes on from a checkpoint after an interruption."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from lexsubcon.core.progress import Progress
from lexsubcon.io.files import remove_drafts, written_atomically
from lexsubcon.models.batching import Batcher

WEIGHT_DECAY = 0.01  # the default of the sentence-transformers release that the paper used
LARGEST_GRADIENT = 1.0
# A batch runs in parts of like length, whose gradients add up. On a CPU, padding is the main cost.
TOKENS_PER_PART = {"cpu": 384, "cuda": 8192}
SECONDS_BETWEEN_CHECKPOINTS = 120.0
PRECISIONS = ("fp32", "bf16")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    warmup: float  # a share of all steps
    seed: int
    dropout: bool = True

    def batches(self, examples: int) -> list[list[int]]:
        shuffled = np.random.default_rng(self.seed)
        orders = [shuffled.permutation(examples).tolist() for _ in range(self.epochs)]
        size = self.batch_size
        return [order[at : at + size] for order in orders for at in range(0, examples, size)]

    def rate(self, step: int, steps: int) -> float:
        """It rises in a straight line during the warm-up, and then falls in one."""
        rising = math.ceil(self.warmup * steps)
        share = (step + 1) / rising if step < rising else (steps - step) / (steps - rising)
        return self.learning_rate * share


def train(
    model: torch.nn.Module,
    lengths: Sequence[int],
    summed_loss: Callable[[list[int]], Tensor],
    schedule: Schedule,
    *,
    bf16: bool = False,
    tokens_per_part: Mapping[str, int] = TOKENS_PER_PART,
    checkpoint: Path | None = None,
) -> list[str]:
    """`lengths` has each example's number of tokens, and `summed_loss` takes examples' indices.

    An interruption doesn't change the result. The caller deletes the checkpoint.
    Returns the precisions that were used: training may go on where there is no bf16.
    """
    weights = [each for each in model.parameters() if each.requires_grad]
    device = weights[0].device.type
    matrices, others = ([each for each in weights if (each.ndim > 1) == is_] for is_ in (1, 0))
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
    batches, batcher = schedule.batches(len(lengths)), Batcher(tokens_per_part[device])

    def add_gradients(batch: list[int]) -> None:
        def run(part: list[int]) -> list[int]:
            with torch.autocast(device, torch.bfloat16, enabled=bf16):
                loss = summed_loss([batch[index] for index in part]) / len(batch)
            # Not `backward`, which would leave half of them behind if the GPU's memory ran out.
            gradients = torch.autograd.grad(loss, weights, allow_unused=True)
            for weight, new in zip(weights, gradients, strict=True):
                if new is not None:
                    weight.grad = new if weight.grad is None else weight.grad.add_(new)
            return part

        batcher.map([lengths[index] for index in batch], run)

    done = _resume(checkpoint, optimiser) if checkpoint else Counter()
    first = done.total()
    progress, saved = Progress("training steps", len(batches) - first), time.monotonic()
    with _training(model, bf16, schedule.dropout):
        for step in range(first, len(batches)):
            torch.manual_seed(schedule.seed * len(batches) + step)  # for dropout
            add_gradients(batches[step])
            torch.nn.utils.clip_grad_norm_(weights, LARGEST_GRADIENT)
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate(step, len(batches))
            optimiser.step()
            optimiser.zero_grad()
            done["bf16" if bf16 else "fp32"] += 1
            progress.advance()
            if checkpoint and time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
                _save(checkpoint, optimiser, done)
                saved = time.monotonic()
    return sorted(+done)


@contextmanager
def _training(model: torch.nn.Module, bf16: bool, dropout: bool) -> Iterator[None]:
    """Frozen matrices are rounded to bf16 once, or autocast would do it in every pass."""
    layers = [each for each in model.modules() if isinstance(each, torch.nn.Linear)] if bf16 else []
    frozen = {each.weight: each.weight.data for each in layers if not each.weight.requires_grad}
    for weight, exact in frozen.items():
        weight.data = exact.bfloat16()
    model.train(dropout)
    try:
        yield
    finally:
        model.eval()
        for weight, exact in frozen.items():
            weight.data = exact


def _weights(optimiser: torch.optim.Optimizer) -> list[Tensor]:
    return [weight for group in optimiser.param_groups for weight in group["params"]]


def _save(path: Path, optimiser: torch.optim.Optimizer, done: Counter[str]) -> None:
    tensors = {
        f"{number}.{name}": tensor.detach().contiguous()
        for number, weight in enumerate(_weights(optimiser))
        for name, tensor in {"weight": weight, **optimiser.state.get(weight, {})}.items()
    }
    with written_atomically(path) as draft:
        try:
            save_file(tensors | {name: torch.tensor(done[name]) for name in PRECISIONS}, draft)
        except SafetensorError as error:  # it raises no OSError for a full disk
            raise OSError(str(error)) from error


def _resume(path: Path, optimiser: torch.optim.Optimizer) -> Counter[str]:
    """Returns the number of steps that are done, by precision."""
    remove_drafts(path)
    if not path.exists():
        return Counter()
    try:
        tensors = load_file(path)
    except SafetensorError:
        logger.warning("lexsubcon: warning: %s is damaged, so training starts again", path)
        return Counter()
    done = Counter({name: int(tensors.pop(name)) for name in PRECISIONS})
    weights, state = _weights(optimiser), optimiser.state_dict()
    for key, tensor in tensors.items():
        number, name = key.split(".")
        if name == "weight":
            weights[int(number)].data.copy_(tensor)
        else:
            state["state"].setdefault(int(number), {})[name] = tensor.clone()
    optimiser.load_state_dict(state)
    logger.info("resuming after %d training steps", done.total())
    return done
