"""set runs and other systems' prediction files side by side, with intervals"""

import argparse
from collections.abc import Sequence

from lexsubcon.benchmark.evaluation.checking import read_checked
from lexsubcon.benchmark.evaluation.comparison import compare
from lexsubcon.benchmark.evaluation.formats import FORMATS
from lexsubcon.benchmark.evaluation.systems import find_systems
from lexsubcon.cli import gold_options
from lexsubcon.core.errors import LexSubConError
from lexsubcon.metrics.bootstrap import RESAMPLES
from lexsubcon.metrics.names import METRICS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "systems",
        nargs="+",
        metavar="RUN_OR_FILE",
        help="a folder like results/ls07, or a prediction file; NAME=PATH names it. Files that "
        "share a name, like a.best and a.oot, are one system. The first is the baseline",
    )
    gold_options.add_arguments(parser)
    parser.add_argument("--format", type=str.lower, choices=list(FORMATS), default="table")
    parser.add_argument(
        "--metrics",
        metavar="A,B",
        help="such as best,oot,p_at_1 (default: all that the files give)",
    )


def run(options: argparse.Namespace) -> int:
    reference, scope = gold_options.read_gold(options)
    metrics = _choose_metrics(options.metrics, reference.kinds)
    kinds = list(dict.fromkeys(kind for metric in metrics for kind in METRICS[metric].kinds))
    tallies = {
        name: reference.tally({k: read_checked(path, k, reference) for k, path in found.items()})
        for name, found in find_systems(options.systems, kinds, scope).items()
    }
    cells = compare(tallies, metrics, reference.lemmas)
    for name in tallies:
        if not any(cell.system == name for cell in cells):
            raise LexSubConError(f"the files of {name} give none of {', '.join(metrics)}")
    scored = f"{scope['dataset']} {scope['split']}" if scope else options.gold
    caption = (
        f"{scored}, {len(reference.lemmas):,} items. Intervals are 95%, from {RESAMPLES:,} paired "
        f"resamples of the {len(set(reference.lemmas.values())):,} lemmas."
    )
    print(FORMATS[options.format](cells, caption), end="")
    return 0


def _choose_metrics(asked: str | None, kinds: Sequence[str]) -> list[str]:
    possible = [name for name, metric in METRICS.items() if set(metric.kinds) <= set(kinds)]
    names = (asked or "").lower().replace("-", "_").replace("@", "_at_").replace(",", " ").split()
    if unknown := [name for name in names if name not in possible]:
        raise LexSubConError(f"--metrics: {unknown[0]!r} is not one of {', '.join(possible)}")
    return list(dict.fromkeys(names)) or possible
