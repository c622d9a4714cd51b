"""answer over HTTP, and offer an editor in the browser"""

import argparse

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
    add_substituter_options(parser)


def run(options: argparse.Namespace) -> int:
    from lexsubcon.server.running import serve  # slow to import

    substituter, config = make_substituter(options), method_config(options)
    serve(substituter, config, options.host, options.port, options.allow_origin)
    return 0
