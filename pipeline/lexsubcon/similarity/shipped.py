"""What the default method brings with it."""

from pathlib import Path

from lexsubcon.locations import RESOURCES

WEIGHTS_FILE = RESOURCES / "similarity" / "weights.json"


def reference_file(language: str) -> Path:
    return RESOURCES / "similarity" / f"{language}.txt"
