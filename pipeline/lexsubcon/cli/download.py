"""fetch, prepare and check the models and tables, so that everything works offline"""

import argparse

from lexsubcon.api.substituter import Substituter
from lexsubcon.cli.substituter_options import add_method_options, method_config
from lexsubcon.config import load_config
from lexsubcon.core.locations import downloads
from lexsubcon.io.prepared import remove_damaged


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", choices=("suggest", "similarity"), help="just what that command needs"
    )
    add_method_options(parser)


def run(options: argparse.Namespace) -> int:
    config = method_config(options)
    remove_damaged()
    if options.only != "similarity":
        Substituter(config=config).load()
    if options.only != "suggest":
        from lexsubcon.api.similarity_models import Rater  # here, to keep --help quick

        Rater(load_config(config)).prepare()
    print(f"Ready to work offline. The tables are in {downloads()}")
    return 0
