"""The `lexsubcon` command."""

import argparse
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from lexsubcon import __version__
from lexsubcon.core.errors import LexSubConError, for_terminal
from lexsubcon.io.files import reporting_write_failure

# Each has a module here. Only the one that is called is imported, so that it starts quickly.
COMMANDS = ("suggest", "augment", "similarity", "serve", "download", "evaluate", "compare", "run")
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports those signals
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {for_terminal(message)} (see {self.prog} --help)\n")


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        kind = "warning: " if record.levelno == logging.WARNING else ""
        print(f"lexsubcon: {kind}{for_terminal(record.getMessage())}", file=sys.stderr)


MESSAGES = Messages()


def build_parser(names: Sequence[str] = COMMANDS) -> Parser:
    parser = Parser(prog="lexsubcon", description="Substitutes and similarity of words in context.")
    parser.add_argument("--version", action="version", version=f"lexsubcon {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in names:
        own = commands.add_parser(name, help=_command(name).__doc__)
        if name != "run":
            _command(name).add_arguments(own)
    return parser


def _command(name: str) -> ModuleType:
    return import_module(f"lexsubcon.cli.{name}")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows redirects in a legacy code page
        sys.stdout.reconfigure(encoding="utf-8")
    logger = logging.getLogger("lexsubcon")
    logger.addHandler(MESSAGES)
    logger.setLevel(logging.INFO)
    try:
        try:
            return _run(arguments)
        finally:
            _flush_output()
    except LexSubConError as error:
        logger.error("%s", error)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        return BROKEN_PIPE
    except OSError as error:  # such as a full disk
        logger.error("%s%s", f"{error.filename}: " * bool(error.filename), error.strerror or error)
        return 1


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["run"]:  # before argparse, which would claim some of Snakemake's flags
        return int(_command("run").run(arguments[1:]))
    named = [name for name in arguments[:1] if name in COMMANDS]
    options = build_parser(named or COMMANDS).parse_args(arguments)
    return int(_command(options.command).run(options))


def _flush_output() -> None:
    with reporting_write_failure("the output"):
        try:
            print(end="", flush=True)
        except OSError:  # Python would flush, and fail again, on exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise


def program() -> int:
    """`main` as a whole process. Most of its objects last, so it seldom looks for garbage."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    status = main()
    gc.freeze()  # or they are searched once more at exit
    return status
