"""What a stage is given: its rule's inputs and outputs by name, its models, and its shard."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import polars as pl
from pydantic import ImportString, TypeAdapter, ValidationError

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Instance
from lexsubcon.core.progress import chunks
from lexsubcon.core.schemas import as_instances, with_proposals
from lexsubcon.io import tables
from lexsubcon.io.provenance import Provenance, merge
from lexsubcon.models.toolkit import Toolkit

T = TypeVar("T")
# The type of a param that its rule gives as `code(...)`.
Function = ImportString[Callable[..., Any]]


@dataclass(frozen=True)
class Job:
    """An input that has named parts, like `features`, has them as `features/gloss` and so on."""

    name: str  # its rule's
    inputs: Mapping[str, list[Path]]
    outputs: Mapping[str, Path]
    toolkit: Toolkit
    # What made each input, and under "" what this job runs with.
    records: Mapping[str, Provenance] = field(default_factory=dict)
    shard: int = 1
    shards: int = 1

    @property
    def label(self) -> str:
        return self.name if self.shards == 1 else f"{self.name}, shard {self.shard}/{self.shards}"

    @property
    def provenance(self) -> Provenance:
        return merge(self.records.values())

    def paths(self, name: str) -> list[Path]:
        """The files of an input and of all its parts, if the rule gives it."""
        own = (each for key, each in self.inputs.items() if f"{key}/".startswith(f"{name}/"))
        return [path for each in own for path in each]

    def path(self, name: str) -> Path:
        return self._required(name)[0]

    def table(self, name: str) -> pl.DataFrame:
        return pl.concat(map(tables.read, self._required(name)))

    def tables(self, name: str) -> dict[str, pl.DataFrame]:
        """A table for each part of an input."""
        return {part: self.table(f"{name}/{part}") for part in self.parts(name)}

    def parts(self, name: str) -> list[str]:
        return list(dict.fromkeys(key.partition("/")[0] for key in _within(name, self.inputs)))

    def narrowed(self, name: str) -> Self:
        """The job as it would be with the parts of this input as its only inputs."""
        return replace(self, inputs=_within(name, self.inputs), records=_within(name, self.records))

    def bounds(self, rows: int) -> tuple[int, int]:
        """Where this shard's share of so many rows starts and ends."""
        return rows * (self.shard - 1) // self.shards, rows * self.shard // self.shards

    def instances(self, window: int | None) -> list[Instance]:
        """This shard's share of the input `instances`, each cut down to any window."""
        table = self.table("instances")
        first, last = self.bounds(len(table))
        found = as_instances(table[first:last])
        if "proposals" in self.inputs:
            found = with_proposals(found, self.table("proposals"))
        return found if window is None else [each.window(window) for each in found]

    def instance_chunks(self, window: int | None, size: int) -> Iterator[Sequence[Instance]]:
        """They come one by one in fp32 on a CPU, where a batch shows in a score's last bits."""
        toolkit = self.toolkit
        alone = toolkit.folders and (toolkit.device, toolkit.precision) == ("cpu", "fp32")
        return chunks(self.instances(window), 1 if alone else size, self.label)

    def provenance_with(self, **findings: Any) -> Provenance:
        used = self.toolkit.precisions_used
        precision = {"precision": sorted(used)} if used else {}
        return merge([self.provenance, {self.name: findings | precision}])

    def write(self, table: pl.DataFrame, **findings: Any) -> None:
        """Writes the output `table`, with a record of what made it."""
        tables.write(table, self.outputs["table"], self.provenance_with(**findings))

    def _required(self, name: str) -> list[Path]:
        if paths := self.paths(name):
            return paths
        raise LexSubConError(f"the rule {self.name} has no input named {name}")


def _within(name: str, entries: Mapping[str, T]) -> dict[str, T]:
    prefix = f"{name}/"
    return {key[len(prefix) :]: each for key, each in entries.items() if key.startswith(prefix)}


def with_params(function: Callable[..., T], params: Mapping[str, Any]) -> Callable[..., T]:
    """The function with its keyword arguments given, each converted to its annotated type."""
    signature, values = inspect.signature(function), dict(params)
    where = f"{function.__module__}.{function.__name__}"
    declared = {n: p for n, p in signature.parameters.items() if p.kind == p.KEYWORD_ONLY}
    takes_any = any(each.kind == each.VAR_KEYWORD for each in signature.parameters.values())
    if not takes_any and (unknown := sorted(values.keys() - declared.keys())):
        raise LexSubConError(f"{where} has no keyword argument for the param {unknown[0]}")
    for name, parameter in declared.items():
        if name not in values and parameter.default is parameter.empty:
            raise LexSubConError(f"{where} takes {name}, which is not among its rule's params")
        if name in values and parameter.annotation is not parameter.empty:
            try:
                values[name] = TypeAdapter(parameter.annotation).validate_python(values[name])
            except ValidationError as error:
                problem = error.errors()[0]["msg"]
                raise LexSubConError(f"the param {name} of {where}: {problem}") from error
    return partial(function, **values)
