"""Other people's figures, from resources/published.yaml."""

from functools import cache
from typing import Any

from lexsubcon.core.locations import read_resource


def published(section: str, dataset: str, split: str) -> dict[str, dict[str, float]]:
    """By row, then by metric. Empty where nothing was published for this split."""
    return dict(_read()[section].get(f"{dataset} {split}", {}))


@cache
def _read() -> Any:
    return read_resource("published.yaml")
