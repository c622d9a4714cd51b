"""Starts Snakemake with its arguments mended. `lexsubcon run` does so through this file.

`make install` also copies this file to .venv/bin/snakemake. It must import nothing from lexsubcon,
so that a copy of the checkout still runs its own code.
"""

import os
import re
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

RESOURCE_OPTIONS = {"--resources", "--res"}
# Snakemake lets these take any number of KEY=VALUE pairs, so they swallow a target that follows.
PAIR_OPTIONS = {"--config", "-C", "--set-threads", "--set-resources", "--default-resources"}
PAIR = re.compile(r"[\w:.-]+=")


def mend(arguments: Sequence[str]) -> list[str]:
    """Moves swallowed targets to the front, and keeps `gpu=1` unless another number is given.

    Any --resources replaces the profile's whole list, and without `gpu` there is no limit.
    """
    targets: list[str] = []
    others: list[str] = []
    option, resources_at = "", None
    for argument in arguments:
        if argument.startswith("-"):
            option, (name, _, value) = argument, argument.partition("=")
            if name in RESOURCE_OPTIONS:
                resources_at = len(others) + 1
            others += [name, value] if value and name in RESOURCE_OPTIONS else [argument]
        elif _is_target(argument, option):
            targets.append(argument)
        else:
            others.append(argument)
    if resources_at is not None:
        pairs = takewhile(PAIR.match, others[resources_at:])
        if not any(pair.startswith("gpu=") for pair in pairs):
            others.insert(resources_at, "gpu=1")
    return [*targets, *others]


def _is_target(argument: str, last_option: str) -> bool:
    """Whether it is one that a list of pairs would swallow."""
    if last_option in PAIR_OPTIONS | RESOURCE_OPTIONS:
        # A word with no slash stays, so that Snakemake reports a pair that lacks its "=".
        return "/" in argument and not PAIR.match(argument)
    return last_option.partition("=")[0] in RESOURCE_OPTIONS


def start_snakemake(arguments: Sequence[str]) -> NoReturn:
    # -P keeps a file in the working folder from shadowing a library.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *mend(arguments)])


if __name__ == "__main__":
    start_snakemake(sys.argv[1:])
