"""rate how similar two words are in their text, from 0 to 10"""

import argparse
import json
from pathlib import Path

from lexsubcon.api.similarity import rate_similarity
from lexsubcon.config.yaml_file import read_config
from lexsubcon.core.errors import for_terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", help='with two words in stars, such as "The *coast* has a rocky *shore*."')
    add("second_text", nargs="?", help="the same words in another text, to see the change")
    add("--language", default="en", metavar="CODE", help="en (the default), hr, fi or sl")
    add("--json", action="store_true", help="print one JSON object")
    add("--configfile", type=Path, metavar="FILE", help="the workflow's config, such as device")


def run(options: argparse.Namespace) -> int:
    config = read_config(options.configfile) if options.configfile else None
    found = rate_similarity(
        options.text, options.second_text, language=options.language, config=config
    )
    if options.json:
        print(json.dumps(found.to_dict()))
        return 0
    for each in found.contexts:
        print(for_terminal(f"{each.rating:5.2f}  {', '.join(each.words)}"))
    if found.change is not None:
        print(f"{found.change:+5.2f}  change")
    return 0
