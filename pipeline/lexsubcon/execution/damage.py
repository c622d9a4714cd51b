"""Finds the outputs that were cut short after they were written, as by a failed copy."""

import shlex
from collections.abc import Collection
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


def protect_finished_work(plan: Plan, outputs: Collection[str]) -> None:
    """Stop if the `outputs` that are to be made have sound ones that rest on a damaged one.

    If that one is rebuilt in a run of its own, Snakemake sees that its content is as before.
    """
    steps = {output: plan.job(output)[0] for output in sorted(outputs) if Path(output).exists()}
    damaged = {output: steps.pop(output) for output in list(steps) if is_damaged(output)}
    keys = {step.key for step in damaged.values()}
    if any(step.on_device and keys & _keys_behind(step) for step in steps.values()):
        first = [output for output, step in damaged.items() if not keys & _keys_behind(step)]
        raise LexSubConError(
            f"{first[0]} is damaged. To rebuild it and keep the work that rests on it, "
            f"run this command once with --until {shlex.join(first)}"
        )


@cache
def _keys_behind(step: Step) -> set[str]:
    return {key for each in step.upstream.values() for key in (each.key, *_keys_behind(each))}
