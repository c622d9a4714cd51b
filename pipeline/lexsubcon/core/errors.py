"""Errors that are shown as one line, without a traceback."""

import re
from pathlib import Path

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def for_terminal(line: str) -> str:
    """A message may quote a user's text, whose escape codes a terminal would obey."""
    return CONTROL.sub(" ", line)


class LexSubConError(Exception):
    """Something that the user can put right. The message says what and where."""

    def __str__(self) -> str:
        return for_terminal(super().__str__())


def gpu_too_small(what: str) -> LexSubConError:
    return LexSubConError(
        f"the GPU has too little free memory for {what}: "
        "free some, or set the config key 'device' to cpu"
    )


class DamagedFileError(LexSubConError):
    """A file that lexsubcon wrote was cut short or changed afterwards."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)  # so that it survives pickling, as from a worker process

    def __str__(self) -> str:
        return f"{super().__str__()} is damaged: delete it and run again"
