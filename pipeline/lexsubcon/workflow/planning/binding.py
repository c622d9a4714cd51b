"""Joins the graph to Snakemake: reads the rules, and answers their lookups for each job."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import PACKAGE
from lexsubcon.workflow.planning import preflight
from lexsubcon.workflow.planning.graph import Graph, Rule
from lexsubcon.workflow.planning.lookups import Lookup, Probe
from lexsubcon.workflow.planning.staleness import markers
from lexsubcon.workflow.planning.steps import Stage, Step
from lexsubcon.workflow.running import Order


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except LexSubConError as error:
        sys.exit(f"lexsubcon: {error}")


class Binding:
    def __init__(self, graph: Graph, until: Sequence[str], is_dry_run: bool) -> None:
        self.graph, self._until, self._is_dry_run = graph, until, is_dry_run
        self._stages: dict[str, Stage] = {}
        self.jobs: dict[tuple[Step, int], None] = {}  # those that Snakemake has asked about
        self._checked: set[Step] = set()  # in a dry run

    def stage(self, name: str, rule: str = "", shared: bool = False) -> Callable[..., str]:
        """The param that names a rule's stage. Its value is the job's shell command.

        `rule` is needed if the stage's function has another name. The table of a `shared` stage
        is built once for each user, whatever the results folder.
        """
        rule = rule or name.rpartition(".")[2]
        with one_line_errors():
            if rule in self._stages:
                raise LexSubConError(f"a second rule runs {name}: give its name, as rule='NAME'")
        self._stages[rule] = Stage(name, shared)

        # Snakemake doesn't track a param that takes `threads`. So another `device`, other `threads`
        # or a moved environment reruns nothing.
        def command(wildcards: Any, threads: int) -> str:
            step, shard = self._job(rule, wildcards)
            return shell_command(step.order(shard, threads))

        return command

    def read(self, rules: Any) -> None:
        """`rules` is Snakemake's variable of that name, once every rule is defined."""
        with one_line_errors():
            for name, stage in self._stages.items():
                declared = getattr(rules, name)
                inputs = {k: _unwrapped(v) for k, v in _named(name, declared.input).items()}
                params = _named(name, declared.params)
                del params["stage"]
                outputs = {key: str(path) for key, path in _named(name, declared.output).items()}
                self.graph.rules[name] = Rule(stage, inputs, params, outputs)
                self._bind(name, inputs, self._input)
                self._bind(name, params, self._param)

    def check(self) -> None:
        with one_line_errors():
            preflight.check(list(self.jobs), self._until)

    def _bind(self, rule: str, entries: Mapping[str, Any], answer: Callable[..., Any]) -> None:
        for name, entry in entries.items():
            listed = entry if isinstance(entry, list) else []
            if any(map(callable, listed)) or (isinstance(entry, Lookup) and entry.in_job):
                raise LexSubConError(f"rule {rule}: {name} needs one lookup, and one of its own")
            if isinstance(entry, Lookup):
                entry.in_job = partial(answer, rule, name)

    def _job(self, rule: str, wildcards: Any) -> tuple[Step, int]:
        with one_line_errors():
            job = self.graph.job(rule, dict(wildcards.items()))
            if self._is_dry_run and job not in self.jobs:
                self._check_own_files(job)
        self.jobs[job] = None
        return job

    def _check_own_files(self, job: tuple[Step, int]) -> None:
        """A dry run has no `onstart`, so each job is checked as Snakemake first asks about it."""
        if not self._until or preflight.is_named(job, self._until):
            steps = {job[0], *job[0].behind} - self._checked
            self._checked |= steps
            preflight.check_own_files(steps)

    def _input(self, rule: str, name: str, wildcards: Any) -> list[str]:
        step, shard = self._job(rule, wildcards)
        own = (v for part, v in step.inputs(shard).items() if part.partition("/")[0] == name)
        paths = list(dict.fromkeys(path for each in own for path in each))
        declared = self.graph.rules[rule].inputs.items()
        first = next(key for key, entry in declared if isinstance(entry, Lookup))
        return paths + (markers(step, shard) if name == first else [])

    def _param(self, rule: str, name: str, wildcards: Any) -> Any:
        return self._job(rule, wildcards)[0].params.get(name)


def _named(rule: str, entries: Any) -> dict[str, Any]:
    named = dict(entries.items())
    values = [each for v in named.values() for each in (v, *(v if isinstance(v, list) else ()))]
    if not all(any(entry is each for each in values) for entry in entries):
        raise LexSubConError(f"rule {rule}: a stage needs a name for each input, param and output")
    return named


def _unwrapped(entry: Any) -> Any:
    probe = Probe()
    if callable(entry):
        with suppress(AttributeError):  # a plain input function asks for a wildcard
            entry(probe)
    return probe.found[0] if probe.found else entry


def shell_command(order: Order) -> str:
    # With --sdm conda, Snakemake has activated another environment by the time that this runs.
    own, ours = map(shlex.quote, (os.environ.get("CONDA_PREFIX", ""), sys.executable))
    python = f'python=python; [ "${{CONDA_PREFIX:-}}" != {own} ] || python={ours}'
    # -P keeps a file beside the script from shadowing a library.
    start = f'"$python" -P {shlex.quote(str(PACKAGE / "workflow" / "start_job.py"))}'
    # A job with hundreds of input shards is too long for an argument. printf is part of the shell.
    return f"{python}; printf %s {shlex.quote(json.dumps(asdict(order)))} | {start}"
