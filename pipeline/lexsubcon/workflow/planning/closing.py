"""The last lines of a run: its figures as labelled tables, and the files to look at."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tabulate import tabulate

from lexsubcon.benchmark.experiments.published import published
from lexsubcon.io.files import read_json
from lexsubcon.metrics.names import METRICS
from lexsubcon.workflow.planning.staleness import staleness
from lexsubcon.workflow.planning.steps import Step

OURS, PAPERS = "this run", "the paper's system in this run"
SUBTASKS = {"subtask1": "change", "subtask2": "rating"}


def closing_lines(steps: Collection[Step], logs: Iterable[str]) -> Iterator[str]:
    results = [step for step in steps if step.stamp and _is_made(step)]
    for step in results:
        if step.rule in ("metrics", "gap"):
            yield from _substitution(read_json(Path(step.paths()[0])))
        elif step.rule == "similarity_metrics":
            yield from _similarity(read_json(Path(step.paths()[0])))
    shown = [step for step in results if step.rule != "merge"]
    files = sorted(path for step in shown for path in step.outputs().values())
    if files:
        yield "\nFiles:"
    for folder in dict.fromkeys(Path(path).parent for path in files):
        yield f"  {folder}/  {', '.join(Path(f).name for f in files if Path(f).parent == folder)}"
    yield from (f"Snakemake's log: {os.path.relpath(log)}" for log in logs)


def _is_made(step: Step) -> bool:
    return all(map(os.path.exists, step.outputs().values())) and not staleness(step, 1)


def _substitution(result: Mapping[str, Any]) -> Iterator[str]:
    scope = f"\n{result['dataset']} {result['split']}, {result['instances']} instances"
    figures = result["metrics"]
    if all(value is None for value in figures.values()):
        yield f"{scope}: no gold answers, so the metrics are null"
        return
    columns = {OURS: figures, PAPERS: result.get("paper", {})}
    if not result["signature"]["limit"]:
        known = published("systems", result["dataset"], result["split"])
        columns["LexSubCon as published"] = known.get("LexSubCon", {})
    columns = {name: own for name, own in columns.items() if own}
    rows = [[METRICS[m].plain_heading, *(own.get(m) for own in columns.values())] for m in figures]
    yield f"{scope}, in percent:"
    yield tabulate(rows, ["", *columns], floatfmt=".2f", missingval="-")


def _similarity(result: Mapping[str, Any]) -> Iterator[str]:
    rows = [
        [method, language, *(figures[subtask] for subtask in SUBTASKS)]
        for method, languages in result["metrics"].items()
        for language, figures in languages.items()
    ]
    yield f"\n{result['dataset']}, {result['instances']} word pairs, as correlations with the gold:"
    headings = ["method", "language", *SUBTASKS.values()]
    yield tabulate(rows, headings, floatfmt=".3f", missingval="-")
    if any(None in row for row in rows):
        yield "A dash: the method's scores don't vary, as they ignore the context."
    if lacking := result["unavailable"]:
        yield f"Unavailable in some language, as metrics.json explains: {', '.join(lacking)}"
