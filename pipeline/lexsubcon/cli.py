"""The `lexsubcon` command."""

import argparse
import json
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from lexsubcon import __version__
from lexsubcon.datasets.predictions import Answers, read_answers
from lexsubcon.datasets.semeval import read_gold
from lexsubcon.errors import LexSubConError
from lexsubcon.launch import snakemake_command
from lexsubcon.metrics.semeval import Gold
from lexsubcon.metrics.summary import summarise

PREDICTION_FILES = {
    "best": "lines like 'bright.a 1 :: clever', for best, best-mode and P@1",
    "oot": "lines like 'bright.a 1 ::: clever;smart', for oot and oot-mode",
    "ranked": "tab-separated 'RESULT', 'bright.a 1', 'clever 0.9', ..., for GAP",
}

logger = logging.getLogger(__name__)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> Parser:
    parser = Parser(prog="lexsubcon", description="Lexical substitution in context.")
    parser.add_argument("--version", action="version", version=f"lexsubcon {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the workflow here; takes Snakemake's flags and targets")
    scoring = commands.add_parser("evaluate", help="score prediction files, in percent")
    scoring.add_argument("--gold", type=Path, required=True, metavar="FILE", help="the gold file")
    for kind, description in PREDICTION_FILES.items():
        scoring.add_argument(f"--{kind}", type=Path, metavar="FILE", help=description)
    scoring.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["run"]:  # before argparse, which would claim some of Snakemake's flags
        os.execv(sys.executable, snakemake_command(arguments[1:]))
    logging.basicConfig(format="lexsubcon: warning: %(message)s")
    options = build_parser().parse_args(arguments)
    try:
        evaluate(options)
    except LexSubConError as error:
        print(f"lexsubcon: {error}", file=sys.stderr)
        return 1
    return 0


def evaluate(options: argparse.Namespace) -> None:
    paths = {kind: path for kind in PREDICTION_FILES if (path := getattr(options, kind))}
    if not paths:
        raise LexSubConError("nothing to score: give --best, --oot or --ranked")
    gold = read_gold(options.gold)
    answers = {kind: _read_for(gold, path, kind) for kind, path in paths.items()}
    metrics, counts = summarise(gold, **answers)
    if options.json:
        print(json.dumps(metrics | counts))
        return
    for name, value in metrics.items():
        print(f"{name:<16}{'undefined' if value is None else format(value, '.2f'):>9}")
    for name, count in counts.items():
        print(f"{name:<16}{count:>9}")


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
