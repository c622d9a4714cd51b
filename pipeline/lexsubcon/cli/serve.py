"""answer over HTTP, and offer an editor in the browser"""

import argparse
import re
from contextlib import suppress
from urllib.parse import urlsplit

from lexsubcon.cli.substituter_options import (
    add_substituter_options,
    make_substituter,
    method_config,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="where to listen; by default only on this machine")
    add("--port", type=int, default=8000, help="by default 8000; 0 takes any free one")
    add(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="let pages of this origin call the server, such as http://localhost:3000",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        type=_host_name,
        metavar="NAME",
        help="answer to this name too, such as that of a reverse proxy",
    )
    add_substituter_options(parser)


def _host_name(given: str) -> str:
    """As a Host header spells it. People also paste a whole address, with its port."""
    with suppress(ValueError):
        name = urlsplit(given if "//" in given else f"//{given}").hostname or ""
        if re.fullmatch(r"[\w.:-]+", name):
            return name.encode("idna").decode()
    raise argparse.ArgumentTypeError(f"{given!r} is not one host's name, such as words.example.org")


def run(options: argparse.Namespace) -> int:
    from lexsubcon.server.running import serve  # slow to import

    substituter, config = make_substituter(options), method_config(options)
    serve(substituter, config, options.host, options.port, options.allow_origin, options.allow_host)
    return 0
