"""The speed of bert-base in fp32 with prepacked linear layers, as a ratio to plain torch.

Run `python benchmarks/prepacking.py`. The two take turns, so a busy machine slows both alike.
"""

import statistics
import time
from typing import Any

import torch
from transformers import AutoModel

from lexsubcon.models.batching import TOKENS_PER_BATCH
from lexsubcon.models.prepacking import prepack_linear_layers

MODEL = "google-bert/bert-base-uncased"
SENTENCE_TOKENS = 18
ROUNDS = 7


@torch.inference_mode()
def seconds(model: Any, ids: torch.Tensor) -> float:
    started = time.perf_counter()
    model(ids)
    return time.perf_counter() - started


def main() -> None:
    plain, prepacked = (AutoModel.from_pretrained(MODEL).eval() for _ in range(2))
    prepack_linear_layers(prepacked, "cpu")
    ids = torch.randint(1000, 9000, (TOKENS_PER_BATCH["cpu"] // SENTENCE_TOKENS, SENTENCE_TOKENS))
    _warm_up, *ratios = (seconds(plain, ids) / seconds(prepacked, ids) for _ in range(ROUNDS + 1))
    print(
        f"{statistics.median(ratios):.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f} "
        f"over {ROUNDS} rounds, {torch.get_num_threads()} threads)"
    )


if __name__ == "__main__":
    main()
