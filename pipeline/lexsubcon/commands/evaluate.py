"""score prediction files, in percent"""

import argparse
import json
import logging
from collections.abc import Iterator
from pathlib import Path

from lexsubcon.datasets.predictions import Answers, read_answers
from lexsubcon.datasets.semeval import read_gold
from lexsubcon.errors import LexSubConError
from lexsubcon.metrics.semeval import Gold
from lexsubcon.metrics.summary import summarise

PREDICTION_FILES = {
    "best": "lines like 'bright.a 1 :: clever', for best, best-mode and P@1",
    "oot": "lines like 'bright.a 1 ::: clever;smart', for oot and oot-mode",
    "ranked": "tab-separated 'RESULT', 'bright.a 1', 'clever 0.9', ..., for GAP",
}

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gold", type=Path, required=True, metavar="FILE", help="the gold file")
    for kind, description in PREDICTION_FILES.items():
        parser.add_argument(f"--{kind}", type=Path, metavar="FILE", help=description)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    paths = {kind: path for kind in PREDICTION_FILES if (path := getattr(options, kind))}
    if not paths:
        raise LexSubConError("nothing to score: give --best, --oot or --ranked")
    gold = read_gold(options.gold)
    answers = {kind: _read_for(gold, path, kind) for kind, path in paths.items()}
    metrics, counts = summarise(gold, **answers)
    if options.json:
        print(json.dumps(metrics | counts))
        return 0
    for name, value in metrics.items():
        print(f"{name:<16}{'undefined' if value is None else format(value, '.2f'):>9}")
    for name, count in counts.items():
        print(f"{name:<16}{count:>9}")
    return 0


def _read_for(gold: Gold, path: Path, kind: str) -> Answers:
    answers = read_answers(path, kind)
    missing = len(gold.keys() - answers.keys())
    if missing == len(gold):
        raise LexSubConError(f"{path} has none of the gold file's ids: is it for another split?")
    if missing:
        logger.warning("%s lacks %d of the %d gold ids, which score 0", path, missing, len(gold))
    if miscased := list(_miscased(gold, answers)):
        message = "%s: %d answers, such as %r, miss the gold only by letter case, and score 0"
        logger.warning(message, path, len(miscased), miscased[0])
    return answers


def _miscased(gold: Gold, answers: Answers) -> Iterator[str]:
    for identifier, substitutes in gold.items():
        words = {word for word, _ in substitutes}
        folded = {word.casefold() for word in words}
        given = answers.get(identifier, ())
        yield from (word for word in given if word not in words and word.casefold() in folded)
