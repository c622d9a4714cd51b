"""Errors that are shown as one line, without a traceback."""

from pathlib import Path


class LexSubConError(Exception):
    """Something that the user can put right. The message says what and where."""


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
        return f"{self.args[0]} is damaged: delete it and run again"
