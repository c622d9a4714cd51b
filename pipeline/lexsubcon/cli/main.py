"""The `lexsubcon` command."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from lexsubcon import __version__
from lexsubcon.cli import augment, compare, download, evaluate, run, serve, similarity, suggest
from lexsubcon.core.errors import LexSubConError, for_terminal

COMMANDS = {
    "suggest": suggest,
    "augment": augment,
    "similarity": similarity,
    "serve": serve,
    "download": download,
    "evaluate": evaluate,
    "compare": compare,
}
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports those signals


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {for_terminal(message)} (see {self.prog} --help)\n")


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        kind = "warning: " if record.levelno == logging.WARNING else ""
        print(f"lexsubcon: {kind}{for_terminal(record.getMessage())}", file=sys.stderr)


MESSAGES = Messages()


def build_parser() -> Parser:
    parser = Parser(prog="lexsubcon", description="Substitutes and similarity of words in context.")
    parser.add_argument("--version", action="version", version=f"lexsubcon {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__))
    commands.add_parser("run", help=run.__doc__)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows redirects in a legacy code page
        sys.stdout.reconfigure(encoding="utf-8")
    logger = logging.getLogger("lexsubcon")
    logger.addHandler(MESSAGES)
    logger.setLevel(logging.INFO)
    try:
        if arguments[:1] == ["run"]:  # before argparse, which would claim some of Snakemake's flags
            return run.run(arguments[1:])
        options = build_parser().parse_args(arguments)
        return int(COMMANDS[options.command].run(options))
    except LexSubConError as error:
        logger.error("%s", error)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would flush, and fail again, on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
