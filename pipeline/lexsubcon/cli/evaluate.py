"""score prediction files, in percent"""

import argparse
import json
from pathlib import Path

from lexsubcon.benchmark.evaluation.checking import read_checked
from lexsubcon.cli import gold_options
from lexsubcon.core.errors import LexSubConError
from lexsubcon.metrics.summary import summarise

PREDICTION_FILES = {
    "best": "lines like 'bright.a 1 :: clever', for best, best-mode and P@1",
    "oot": "lines like 'bright.a 1 ::: clever;smart', for oot, oot-mode, P@3 and R@10",
    "ranked": "tab-separated 'RESULT', 'bright.a 1', 'clever 0.9', ..., for GAP",
    "swords": "a SWORDS result file (.lsr.json), for F@10",
    "tsar": "a sentence, its word and answers between tabs, for the metrics of TSAR-2022",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    gold_options.add_arguments(parser)
    for kind, description in PREDICTION_FILES.items():
        parser.add_argument(f"--{kind}", type=Path, metavar="FILE", help=description)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    paths = {kind: path for kind in PREDICTION_FILES if (path := getattr(options, kind))}
    if not paths:
        raise LexSubConError("nothing to score: give --best, --oot, --ranked, --swords or --tsar")
    reference, _ = gold_options.read_gold(options)
    answers = {kind: read_checked(path, kind, reference) for kind, path in paths.items()}
    metrics, counts = summarise(reference.tally(answers))
    if options.json:
        print(json.dumps(metrics | counts))
        return 0
    for name, value in metrics.items():
        print(f"{name:<18}{'undefined' if value is None else format(value, '.2f'):>9}")
    for name, count in counts.items():
        print(f"{name:<18}{count:>9}")
    return 0
