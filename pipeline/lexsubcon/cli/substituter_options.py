"""The options of the commands that make a `Substituter`."""

import argparse
from pathlib import Path
from typing import Any

from lexsubcon.api.substituter import Substituter
from lexsubcon.config.yaml_file import read_config
from lexsubcon.core.queries import split_words
from lexsubcon.io.line_reader import parse_lines


def add_method_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("method").add_argument
    add("--preset", metavar="NAME", help="quick unless given; or default, large or a paper preset")
    add("--configfile", type=Path, metavar="FILE", help="the workflow's config, such as weights")


def add_substituter_options(parser: argparse.ArgumentParser) -> None:
    add_method_options(parser)
    add = parser.add_argument
    add("--encoder", metavar="DIR", help="a run whose fine-tuned encoder to use, like results/ls07")
    add("--block", metavar="LIST", default="", help='words never to propose, such as "cheap,guy"')
    add("--block-file", type=Path, metavar="FILE", help="more of them, one on each line")
    add("--allow-offensive", action="store_true", help="propose obscenities and slurs too")


def make_substituter(options: argparse.Namespace) -> Substituter:
    return Substituter(
        encoder=options.encoder,
        blocked=listed_words(options.block, options.block_file),
        allow_offensive=options.allow_offensive,
        config=method_config(options),
    )


def listed_words(listed: str, file: Path | None) -> list[str]:
    lines = [words for _, words in parse_lines(file, split_words)] if file else []
    return [word.strip('"') for words in (split_words(listed), *lines) for word in words]


def method_config(options: argparse.Namespace) -> dict[str, Any]:
    config = read_config(options.configfile) if options.configfile else {}
    return config | ({"preset": options.preset} if options.preset else {})
