"""The Snakemake command behind `lexsubcon run`."""

import re
import sys
from collections.abc import Sequence

from lexsubcon.locations import WORKFLOW

# Snakemake lets these take any number of KEY=VALUE pairs, so they swallow a target that follows.
PAIR_OPTIONS = {
    "--config",
    "-C",
    "--resources",
    "--res",
    "--set-threads",
    "--set-resources",
    "--default-resources",
}
PAIR = re.compile(r"[\w:.-]+=")


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    targets, others = [], []
    after_pairs = False
    for argument in arguments:
        if argument.startswith("-"):
            after_pairs = argument in PAIR_OPTIONS
        # A word with no slash stays, so that Snakemake reports a pair that lacks its "=".
        is_target = after_pairs and "/" in argument and not PAIR.match(argument)
        if is_target:
            targets.append(argument)
        else:
            others.append(argument)
    snakefile = f"--snakefile={WORKFLOW / 'Snakefile'}"
    return [sys.executable, "-P", "-m", "snakemake", snakefile, *targets, *others]
