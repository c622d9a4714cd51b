"""Batches of about equal length, so that little time goes into padding."""

from collections.abc import Iterator, Sequence

TOKENS_PER_BATCH = {"cpu": 1536, "cuda": 8192}


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices so that a padded batch has at most `budget` tokens, or a single sequence."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if batch and (len(batch) + 1) * lengths[batch[0]] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
