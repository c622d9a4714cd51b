"""A step: one rule applied to one run, named by a hash of all that can change its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lexsubcon.workflow.planning.runs import Run
from lexsubcon.workflow.running import Order


@dataclass(frozen=True)
class Stage:
    name: str  # a module of workflow.stages, and a function in it
    shared: bool = False


@dataclass(frozen=True, eq=False)
class Step:
    rule: str
    stage: Stage
    run: Run
    key: str
    code: list[str]  # the dotted paths from which its code hash starts
    params: Mapping[str, Any]  # as JSON has them
    made: Mapping[str, tuple["Step", str | None]]  # its inputs, as a step and one of its outputs
    given: Mapping[str, Path]  # its other inputs
    patterns: Mapping[str, str]  # its outputs, with Snakemake's wildcards
    wildcards: Mapping[str, str]  # but for the key and the shard
    shards: int
    runs_models: bool

    def outputs(self, shard: int = 1) -> dict[str, str]:
        wildcards = {**self.wildcards, "key": self.key, "shard": f"{shard}-of-{self.shards}"}
        return {name: pattern.format(**wildcards) for name, pattern in self.patterns.items()}

    def paths(self, output: str | None = None) -> list[str]:
        """One output of every shard, by default the first."""
        name = output or next(iter(self.patterns))
        return [self.outputs(shard)[name] for shard in range(1, self.shards + 1)]

    def inputs(self, shard: int) -> dict[str, list[str]]:
        """A shard reads the matching shard of an input that is split alike, else all of it."""
        own = slice(shard - 1, shard)
        return {
            name: step.paths(output)[own if step.shards == self.shards else slice(None)]
            for name, (step, output) in self.made.items()
        }

    @cached_property
    def behind(self) -> set["Step"]:
        """Every step that it rests on."""
        return {each for step, _ in self.made.values() for each in (step, *step.behind)}

    @property
    def stamp(self) -> Path | None:
        """Where the key of the present outputs is noted, if their paths have none."""
        config, first = self.run.config, next(iter(self.patterns.values()))
        if "{key}" in first:
            return None
        name = Path(self.paths()[0]).as_posix().removeprefix(f"{config.results_folder.as_posix()}/")
        return config.cache_folder / "stamps" / f"{name.lstrip('/')}.key"

    def order(self, shard: int, threads: int) -> Order:
        return Order(
            self.rule,
            self.stage.name,
            dict(self.params),
            self.inputs(shard),
            {name: [str(path)] for name, path in self.given.items()},
            self.outputs(shard),
            key=self.key,
            runs_models=self.runs_models,
            shared=self.stage.shared,
            stamp=str(self.stamp) if self.stamp else None,
            shard=shard,
            shards=self.shards,
            device=self.run.config.device,
            threads=threads,
        )
