"""fetch the models and build the tables, so that suggest and the library work offline"""

import argparse

from lexsubcon.commands.substituter_options import add_method_options, method_config
from lexsubcon.locations import downloads
from lexsubcon.substituter import Substituter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_method_options(parser)


def run(options: argparse.Namespace) -> int:
    Substituter(config=method_config(options)).load()
    print(f"Ready to work offline. The tables are in {downloads()}")
    return 0
