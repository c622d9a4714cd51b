"""Progress as whole log lines, which stay readable when jobs share a terminal or a file."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
SECONDS_BETWEEN_LINES = 20

logger = logging.getLogger(__name__)


class Progress:
    def __init__(self, label: str, total: int | None) -> None:
        self._label = label
        self._total = total
        self.done = 0
        self._started = self._shown = time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        now = time.monotonic()
        if self._total is None:  # a stream, whose answers show how far it is
            return
        is_last = self.done >= self._total and self._shown > self._started  # quick work is silent
        if now - self._shown >= SECONDS_BETWEEN_LINES or is_last:
            self._shown = now
            layout = "{desc}: {n}/{total} in {elapsed}, {remaining} left"
            logger.info(
                tqdm.format_meter(
                    self.done,
                    self._total,
                    now - self._started,
                    prefix=self._label,
                    bar_format=layout,
                )
            )


def chunks(items: Sequence[T], size: int, label: str) -> Iterator[Sequence[T]]:
    """Yield `items` a few at a time, reporting progress as each chunk is finished."""
    progress = Progress(label, len(items))
    for start in range(0, len(items), size):
        chunk = items[start : start + size]
        yield chunk
        progress.advance(len(chunk))
