"""The paper's tables as Markdown, with its own figures beside ours."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from lexsubcon.benchmark.evaluation.comparison import Cell
from lexsubcon.metrics.names import METRICS

PAPERS_FIGURES = "In brackets is the paper's figure, from its own models and the whole split."


def caption(scope: Mapping[str, Any]) -> str:
    return "{dataset} {split}, {instances:,} instances, preset {preset}.".format(**scope)


def comparison_markdown(
    cells: Sequence[Cell], published: Mapping[str, Mapping[str, float]], notes: Sequence[str]
) -> str:
    rows: dict[str, dict[str, str]] = {}
    quoted = False
    for cell in cells:
        text = f"{cell.score.value:.2f}"
        if cell.deviation is not None:
            text += f" ± {cell.deviation:.2f}"
        if cell.difference and cell.difference.excludes_zero:
            text += "†"
        if theirs := published.get(cell.system, {}).get(cell.metric):
            text, quoted = f"{text} ({theirs})", True
        heading = METRICS[cell.metric].plain_heading
        rows.setdefault(cell.system, {"system": cell.system})[heading] = text
    legend = "† The 95% interval of the difference from the first row leaves out 0."
    return markdown(list(rows.values()), [*notes, legend, *[PAPERS_FIGURES] * quoted])


def markdown(rows: Sequence[Mapping[str, str]], notes: Sequence[str]) -> str:
    table = tabulate(rows, "keys", "github", disable_numparse=True)
    return "\n\n".join([table, *notes]) + "\n"
