"""A comparison as a table for a terminal, a spreadsheet or a paper."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import astuple

from tabulate import tabulate

from lexsubcon.benchmark.evaluation.comparison import Cell, Estimate
from lexsubcon.core.errors import for_terminal
from lexsubcon.io.escaping import for_latex, for_spreadsheet
from lexsubcon.metrics.names import METRICS

CSV_COLUMNS = "metric,system,value,low,high,baseline,difference,difference_low,difference_high"


def as_table(cells: Sequence[Cell], caption: str) -> str:
    rows = []
    for cell in cells:
        row = [cell.metric if cell.baseline is None else "", for_terminal(cell.system)]
        row += [f"{cell.score.value:.2f}", _range(cell.score, ".2f")]
        if paired := cell.difference:
            row += [f"{paired.value:+.2f}", _range(paired, "+.2f") + " *" * paired.excludes_zero]
        rows.append(row)
    width = max(map(len, rows))
    headings = ["metric", "system", "value", "95% interval", "difference", "95% interval"]
    aligned = ["left", "left", "right", "left", "right", "left"]
    table = tabulate(rows, headings[:width], colalign=aligned[:width], disable_numparse=True)
    note = "\nA difference is from the metric's first system. * Its interval leaves out 0."
    return f"{table}\n\n{for_terminal(caption)}{note * (width == len(headings))}\n"


def as_csv(cells: Sequence[Cell], caption: str) -> str:
    def numbers(estimate: Estimate | None) -> list[str]:
        return [f"{each:.2f}" for each in astuple(estimate)] if estimate else [""] * 3

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS.split(","))
    for cell in cells:
        names = (cell.system, cell.baseline or "")
        system, baseline = (for_spreadsheet(for_terminal(name)) for name in names)
        writer.writerow(
            [cell.metric, system, *numbers(cell.score), baseline, *numbers(cell.difference)]
        )
    return text.getvalue()


def as_latex(cells: Sequence[Cell], caption: str) -> str:
    """A row of figures for each system, over rows for their intervals and differences."""
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    highest = {m: max(cell.score.value for cell in cells if cell.metric == m) for m in metrics}
    systems: dict[str, dict[str, Cell]] = {}
    for cell in cells:
        systems.setdefault(cell.system, {})[cell.metric] = cell

    def value(cell: Cell) -> str:
        text = f"{cell.score.value:.2f}"
        leads = len(systems) > 1 and cell.score.value == highest[cell.metric]
        deviation = "" if cell.deviation is None else rf" $\pm$ {cell.deviation:.2f}"
        return (rf"\textbf{{{text}}}" if leads else text) + deviation

    def spread(cell: Cell) -> str:
        return rf"\tiny ${_range(cell.score, '.1f')}$"

    def difference(cell: Cell) -> str:
        if not (paired := cell.difference):
            return ""
        return rf"\tiny $\Delta\,{_range(paired, '+.1f')}{'^{*}' * paired.excludes_zero}$"

    def row(head: str, own: dict[str, Cell], show: Callable[[Cell], str], blank: str = "") -> str:
        return " & ".join([head, *(show(own[m]) if m in own else blank for m in metrics)]) + r" \\"

    lines = [
        f"% {for_terminal(caption)}",
        r"% Delta: the interval of the difference from the column's first system; * leaves out 0.",
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{l{'c' * len(metrics)}}}",
        r"\toprule",
        " & ".join(["System", *(METRICS[metric].heading for metric in metrics)]) + r" \\",
        r"\midrule",
    ]
    for system, own in systems.items():
        # In braces, or a leading [ or * would be read as part of the line break before it.
        lines += [row(f"{{{for_latex(system)}}}", own, value, "--"), row("", own, spread)]
        if any(cell.difference for cell in own.values()):
            lines.append(row("", own, difference))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _range(estimate: Estimate, style: str) -> str:
    return f"[{estimate.low:{style}}, {estimate.high:{style}}]"


FORMATS = {"table": as_table, "csv": as_csv, "latex": as_latex}
