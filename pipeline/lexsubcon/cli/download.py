"""fetch the models and build the tables, so that the commands and the library work offline"""

import argparse

from lexsubcon.api.substituter import Substituter
from lexsubcon.cli.substituter_options import add_method_options, method_config
from lexsubcon.config import Config, load_config
from lexsubcon.config.similarity_methods import DEFAULT_ENCODERS
from lexsubcon.core.locations import downloads


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", choices=("suggest", "similarity"), help="just what that command needs"
    )
    add_method_options(parser)


def run(options: argparse.Namespace) -> int:
    config = method_config(options)
    if options.only != "similarity":
        Substituter(config=config).load()
    if options.only != "suggest":
        _fetch_similarity_models(load_config(config))
    print(f"Ready to work offline. The tables are in {downloads()}")
    return 0


def _fetch_similarity_models(config: Config) -> None:
    from lexsubcon.api.user_cache import model_folder  # loads torch

    for role in DEFAULT_ENCODERS:
        for language in config.similarity.languages:
            model_folder(getattr(config.similarity.encoders, role).of(language))
