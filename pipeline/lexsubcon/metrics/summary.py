"""Gold and answers in SemEval's style -> the figures that papers report, in percent."""

from collections.abc import Iterable, Mapping
from typing import Any

from lexsubcon.metrics import semeval
from lexsubcon.metrics.gap import gap
from lexsubcon.metrics.semeval import Answers, Gold
from lexsubcon.metrics.tally import Tally, mean_of, percent

# The counts that are reported, each with the metrics whose items it counts.
COUNTS = {
    "scored_items": ("best", "oot"),
    "items_with_mode": ("best_mode", "oot_mode"),
    "gap_items": ("gap",),
}


def gold_from_rows(rows: Iterable[tuple[Any, ...]]) -> Gold:
    """From an instances table's `instance` and `gold`. Rows without gold are left out."""
    return {
        identifier: [(entry["substitute"], entry["count"]) for entry in entries]
        for identifier, entries in rows
        if entries is not None
    }


def tally(
    gold: Gold,
    best: Answers | None = None,
    oot: Answers | None = None,
    ranked: Answers | None = None,
) -> dict[str, Tally]:
    """The metrics that the given answers allow."""
    values: dict[str, dict[str, float]] = {}
    items = semeval.scored_items(gold)
    if best is not None:
        values["best"] = semeval.best(items, best)
        values["best_mode"] = semeval.mode_found(items, best, 1)
    if oot is not None:
        values["oot"] = semeval.oot(items, oot)
        values["oot_mode"] = semeval.mode_found(items, oot, semeval.OOT_ANSWERS)
    if (generated := oot if best is None else best) is not None:
        values["p_at_1"] = semeval.precision_at(gold, generated, 1)
    if oot is not None:
        values["p_at_3"] = semeval.precision_at(gold, oot, 3)
        values["r_at_10"] = semeval.recall_at(gold, oot, 10)
    if ranked is not None:
        values["gap"] = gap(gold, ranked)
    return {name: mean_of(per_item) for name, per_item in values.items()}


def summarise(tallies: Mapping[str, Tally]) -> tuple[dict[str, float | None], dict[str, int]]:
    """The metrics, and how many items stand behind them."""
    counts = {
        count: len(tallies[name])
        for count, names in COUNTS.items()
        for name in names
        if name in tallies
    }
    return {name: percent(each) for name, each in tallies.items()}, counts
