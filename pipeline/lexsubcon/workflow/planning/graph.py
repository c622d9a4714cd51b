"""Works out each job's cache key from its rule's own inputs, params and stage.

A cached output has its key in its path. So to name an input, the graph first evaluates the rule
that makes it, for the run that needs it, and so on down to the downloads.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from string import Formatter
from types import SimpleNamespace
from typing import Any

from pydantic_core import to_jsonable_python

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import digest, sha256
from lexsubcon.io.prepared import file_states
from lexsubcon.workflow.code_hash import code_hash
from lexsubcon.workflow.planning.downloads import download_key
from lexsubcon.workflow.planning.lookups import LEFT_OUT, Code, LargeFile, Lookup
from lexsubcon.workflow.planning.runs import Made, Run
from lexsubcon.workflow.planning.steps import Stage, Step
from lexsubcon.workflow.running import STAGES

RUNTIME_CODE = "lexsubcon.workflow.running.choose_runtime"


@dataclass(frozen=True)
class Rule:
    """Its inputs and params are lookups, plain values, or plain functions of the wildcards."""

    stage: Stage
    inputs: Mapping[str, Any]
    params: Mapping[str, Any]
    outputs: Mapping[str, str]

    @property
    def wildcards(self) -> list[str]:
        return [name for _, name, _, _ in Formatter().parse(self.first_output) if name]

    @property
    def first_output(self) -> str:
        return next(iter(self.outputs.values()))


class Graph:
    def __init__(self, root: Run, choices: Mapping[str, Sequence[str]]) -> None:
        """`choices` has the values that each wildcard of a result's path can take."""
        self.root, self.rules, self._choices = root, dict[str, Rule](), choices
        self._steps: dict[tuple[object, ...], Step] = {}
        self._cached: dict[str, tuple[Step, int]] = {}
        # A plan asks hundreds of times for the same code and the same file.
        self._code_hash, self._sha256 = cache(code_hash), cache(sha256)

    def job(self, name: str, wildcards: Mapping[str, str]) -> tuple[Step, int]:
        """The step and the shard that Snakemake means by a rule's wildcards."""
        rule = self.rules[name]
        if "key" not in rule.wildcards:
            return self._result(name, wildcards), 1
        output = rule.first_output.format(**wildcards)
        # A job on a cluster's node starts from its own output, and knows no target.
        results = self.every_result()
        while output not in self._cached:
            if next(results, None) is None:
                raise LexSubConError(f"this config and this code do not lead to {output}")
        return self._cached[output]

    def every_result(self) -> Iterator[Step]:
        """The steps of all the files outside the cache that this config can make."""
        for name, rule in self.rules.items():
            for values in product(*(self._choices.get(each, ()) for each in rule.wildcards)):
                with suppress(LexSubConError):
                    yield self._result(name, dict(zip(rule.wildcards, values, strict=True)))

    def _result(self, name: str, wildcards: Mapping[str, str]) -> Step:
        own = {each: wildcards[each] for each in self.rules[name].wildcards}
        identity = (name, *own.values())
        if identity not in self._steps:
            self._steps[identity] = self._evaluate(name, self.root.for_target(own))
        return self._steps[identity]

    def _step(self, made: Made) -> Step:
        if made.rule not in self.rules:
            raise LexSubConError(f"no rule named {made.rule} has a stage")
        run = made.run
        if "key" not in self.rules[made.rule].wildcards:
            return self._result(made.rule, {**run.wildcards, **run.details})
        identity = (made.rule, run.identity)
        if identity not in self._steps:
            step = self._steps[identity] = self._evaluate(made.rule, run)
            for shard, path in enumerate(step.paths(), start=1):
                self._cached.setdefault(path, (step, shard))
        return self._steps[identity]

    def _evaluate(self, name: str, run: Run) -> Step:
        rule = self.rules[name]
        wildcards = {each: run.details[each] for each in rule.wildcards if each in run.details}
        params = _values(rule.params, run, wildcards)
        inputs = _values(rule.inputs, run, wildcards)
        made: dict[str, tuple[Step, str | None]] = {}
        given: dict[str, Path] = {}
        identities: dict[str, object] = {}
        for part, source in _parts(inputs):
            if isinstance(source, Made):
                step = self._step(source)
                made |= _models(part, step) if source.its_models else {part: (step, source.output)}
            else:
                given[part] = Path(source)
                identities[part] = self._identify(source, "key" in rule.wildcards)
        identities |= {part: [step.key, output] for part, (step, output) in made.items()}
        code: list[str] = [each for _, each in _parts(params) if isinstance(each, Code)]
        code += [f"{STAGES}.{rule.stage.name}", *[RUNTIME_CODE] * ("models" in inputs)]
        params = json.loads(json.dumps(to_jsonable_python(params), sort_keys=True))
        if name == "fetch":
            key = download_key(params["download"])
        else:
            key = digest([name, self._code_hash(*code), params, identities])
        shards = run.shards if "shard" in rule.wildcards else 1
        described = (params, made, given, rule.outputs, wildcards, shards, "models" in inputs)
        return Step(name, rule.stage, run, key, code, *described)

    def _identify(self, source: str | Path, is_cached: bool) -> object:
        """What stands for a file that no stage makes. Its suffix says how it is read."""
        path = Path(source)
        if isinstance(source, LargeFile) or path.is_dir():
            return file_states([path, *sorted(path.glob("*"))])
        if isinstance(source, str) and not is_cached:
            return source  # a plain input of Snakemake's, which may be another result
        return [
            path.suffixes[-1 - (path.suffix == ".gz") :],
            self._sha256(path) if path.is_file() else None,
        ]


def _values(entries: Mapping[str, Any], run: Run, wildcards: Mapping[str, str]) -> dict[str, Any]:
    def value(entry: Any) -> Any:
        if isinstance(entry, Lookup):
            return entry.in_run(run)
        if callable(entry):
            return entry(SimpleNamespace(**wildcards))
        if isinstance(entry, list):
            return list(map(value, entry))
        if isinstance(entry, str) and not isinstance(entry, Code):
            for name, filled in wildcards.items():
                entry = entry.replace(f"{{{name}}}", filled)
        return entry

    return {name: each for name, entry in entries.items() if (each := value(entry)) is not LEFT_OUT}


def _parts(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of nested lists and dicts, with names like `features/gloss`."""
    if isinstance(value, Mapping | list):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _parts(each, f"{name}/{key}" if name else str(key))
    elif value is not None:
        yield name, value


def _models(name: str, step: Step) -> dict[str, tuple[Step, str | None]]:
    read = step.made.items()
    return {f"{name}/{part}": each for part, each in read if part.partition("/")[0] == "models"}
