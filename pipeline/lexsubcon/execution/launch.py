"""The Snakemake command behind `lexsubcon run`."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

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
            others.append(_with_bundled_profile(argument))
    snakefile = f"--snakefile={WORKFLOW / 'Snakefile'}"
    return [sys.executable, "-P", "-m", "snakemake", snakefile, *targets, *others]


def _with_bundled_profile(argument: str) -> str:
    """Outside a checkout, profiles/slurm is the installed one."""
    given = re.fullmatch(r"(--profile=)?(profiles/\w+/?)", argument)
    if given and not Path(given[2]).exists() and (WORKFLOW / given[2]).is_dir():
        return f"{given[1] or ''}{WORKFLOW / given[2]}"
    return argument
