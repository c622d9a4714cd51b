"""Finds the outputs that were cut short after they were written, as by a failed copy."""

import shlex
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from lexsubcon import provenance
from lexsubcon.errors import DamagedFileError, LexSubConError
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.step import Step


@cache
def is_damaged(output: str) -> bool:
    try:
        provenance.read(Path(output))
    except DamagedFileError:
        return True
    except (LexSubConError, FileNotFoundError):  # a file in another format is not ours to replace
        pass
    return False


def protect_finished_work(plan: Plan, damaged: Collection[str], stale: Iterable[str]) -> None:
    """Snakemake would redo the `stale` outputs, since they were made from the `damaged` ones.

    If those are rebuilt in a run of their own, it sees that their content is as before.
    """
    sound = (each for each in stale if Path(each).exists() and not is_damaged(each))
    if damaged and any(plan.job(output)[0].on_device for output in sound):
        depths = {output: _depth(plan.job(output)[0]) for output in sorted(damaged)}
        first = [output for output, depth in depths.items() if depth == min(depths.values())]
        raise LexSubConError(
            f"{first[0]} is damaged. To rebuild it and keep the work that rests on it, "
            f"run this command once with --until {shlex.join(first)}"
        )


@cache
def _depth(step: Step) -> int:
    return 1 + max(map(_depth, step.upstream.values()), default=0)
