"""The few flags of Snakemake's that the rules depend on. A Snakefile is not told of them."""

import argparse
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import yaml

DRY_RUN = re.compile(r"--dry-?run|-[a-zA-Z]*n[a-zA-Z]*")


@dataclass(frozen=True)
class CommandLine:
    starts_jobs: bool  # not in a dry run, and not as one job on a cluster's node
    on_slurm: bool
    gpus: int
    until: list[str]


def read_command_line(arguments: Sequence[str]) -> CommandLine:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--executor", "-e")
    parser.add_argument("--profile", "--workflow-profile", action="append", default=[])
    parser.add_argument("--resources", "--res", nargs="*", default=[])
    parser.add_argument("--until", "-U", nargs="*", default=[])
    parser.add_argument("--target-jobs", nargs="*")
    given, others = parser.parse_known_args(arguments)
    profiles = [*filter(None, [os.environ.get("SNAKEMAKE_PROFILE")]), *given.profile]
    executor = given.executor or next(filter(None, map(_executor, reversed(profiles))), "local")
    counts = filter(None, (re.fullmatch(r"gpu=(\d+)", pair) for pair in given.resources))
    dry = executor == "dryrun" or any(map(DRY_RUN.fullmatch, others))
    return CommandLine(
        starts_jobs=not dry and not given.target_jobs,
        on_slurm=executor.startswith("slurm"),
        gpus=max((int(count[1]) for count in counts), default=1),
        until=given.until,
    )


def _executor(profile: str) -> str | None:
    """A profile is a file or a folder, here or among Snakemake's settings."""
    homes = (platformdirs.user_config_path("snakemake"), platformdirs.site_config_path("snakemake"))
    for place in (home / profile for home in (Path(), *homes)):
        for file in [place] if place.is_file() else sorted(place.glob("*.yaml"), reverse=True):
            if executor := (yaml.safe_load(file.read_bytes()) or {}).get("executor"):
                return str(executor)
    return None
