"""Batches of about equal length, so that little time goes into padding."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from lexsubcon.core.errors import gpu_too_small
from lexsubcon.models.device import is_out_of_memory

T = TypeVar("T")
TOKENS_PER_BATCH = {"cpu": 1536, "cuda": 8192}

logger = logging.getLogger(__name__)


class Batcher:
    """A padded batch has at most `budget` tokens, or a single sequence."""

    def __init__(self, budget: int) -> None:
        self.budget = budget

    def each(
        self, lengths: Sequence[int], run: Callable[[list[int]], Iterable[T]]
    ) -> Iterator[tuple[int, T]]:
        """Each index with its result, longest first. `run` takes a batch of indices.

        When the GPU runs out of memory, this batch and all later ones are halved.
        """
        order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        done = 0
        while done < len(order):
            longest = max(1, lengths[order[done]])
            batch = order[done : done + max(1, self.budget // longest)]
            try:
                results = list(run(batch))
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self.budget = halved(len(batch)) * longest
            else:
                yield from zip(batch, results, strict=True)
                done += len(batch)

    def map(self, lengths: Sequence[int], run: Callable[[list[int]], Iterable[T]]) -> list[T]:
        """The results in the order of `lengths`."""
        results = dict(self.each(lengths, run))
        return [results[index] for index in range(len(lengths))]


def halved(size: int) -> int:
    """The batch size to try after `size` ran out of GPU memory."""
    if size == 1:
        raise gpu_too_small("even one text")
    logger.warning("out of GPU memory with a batch of %d, so trying %d", size, size // 2)
    return size // 2
