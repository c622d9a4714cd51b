"""Per-item values -> the figures that papers report, in percent."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from lexsubcon.metrics import semeval
from lexsubcon.metrics.gap import gap
from lexsubcon.metrics.semeval import Answers, Gold


def gold_from_rows(rows: Iterable[tuple[Any, ...]]) -> Gold:
    """From an instances table's `instance` and `gold`. Rows without gold are left out."""
    return {
        identifier: [(entry["substitute"], entry["count"]) for entry in entries]
        for identifier, entries in rows
        if entries is not None
    }


def summarise(
    gold: Gold,
    best: Answers | None = None,
    oot: Answers | None = None,
    ranked: Answers | None = None,
) -> tuple[dict[str, float | None], dict[str, int]]:
    """The metrics that the given answers allow, and how many items stand behind them."""
    values: dict[str, dict[str, float]] = {}
    counts: dict[str, int] = {}
    items = semeval.scored_items(gold)
    if best is not None:
        values["best"] = semeval.best(items, best)
        values["best_mode"] = semeval.mode_found(items, best, 1)
    if oot is not None:
        values["oot"] = semeval.oot(items, oot)
        values["oot_mode"] = semeval.mode_found(items, oot, semeval.OOT_ANSWERS)
    if (generated := oot if best is None else best) is not None:
        values["p_at_1"] = semeval.precision_at_1(gold, generated)
        counts["scored_items"] = len(items)
        counts["items_with_mode"] = sum(item.mode is not None for item in items.values())
    if ranked is not None:
        values["gap"] = gap(gold, ranked)
        counts["gap_items"] = len(values["gap"])
    return {name: _percent(per_item) for name, per_item in values.items()}, counts


def _percent(values: Mapping[str, float]) -> float | None:
    return round(100 * fmean(values.values()), 2) if values else None
