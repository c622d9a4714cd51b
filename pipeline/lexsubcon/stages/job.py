"""What a stage is given: its settings, its files, its share of the instances and its models."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from lexsubcon import tables
from lexsubcon.instances import Instance
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.progress import chunks
from lexsubcon.provenance import Provenance, merge


@dataclass(frozen=True)
class Job:
    name: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, list[Path]]
    outputs: list[Path]
    shard: int  # from 1
    shards: int
    toolkit: Toolkit
    provenance: Provenance

    @property
    def label(self) -> str:
        return self.name if self.shards == 1 else f"{self.name}, shard {self.shard}/{self.shards}"

    def table(self, name: str) -> pl.DataFrame:
        return pl.concat(
            [tables.read(path) for path in self.inputs[name] if path.suffix == ".parquet"]
        )

    def bounds(self, rows: int) -> tuple[int, int]:
        """Where this shard's share of so many rows starts and ends."""
        return rows * (self.shard - 1) // self.shards, rows * self.shard // self.shards

    def instances(self) -> list[Instance]:
        """This shard's instances, each cut down to its window."""
        table = self.table("instances")
        first, last = self.bounds(len(table))
        return [each.window(self.settings["window"]) for each in as_instances(table[first:last])]

    def instance_chunks(self, size: int) -> Iterator[Sequence[Instance]]:
        """They come one by one in fp32 on a CPU, where a batch shows in a score's last bits."""
        toolkit = self.toolkit
        alone = toolkit.folders and (toolkit.device, toolkit.precision) == ("cpu", "fp32")
        return chunks(self.instances(), 1 if alone else size, self.label)

    def provenance_with(self, **findings: Any) -> Provenance:
        used = self.toolkit.precisions_used
        precision = {"precision": sorted(used)} if used else {}
        return merge([self.provenance, {self.name: findings | precision}])

    def write(self, table: pl.DataFrame, **findings: Any) -> None:
        tables.write(table, self.outputs[0], self.provenance_with(**findings))


def as_instances(table: pl.DataFrame) -> list[Instance]:
    fields = ("instance", "text", "start", "end", "lemma", "pos", "tag")
    return [
        replace(
            Instance(*(row[name] for name in fields)),
            given=tuple(row.get("given", ())),
            offered=tuple(row.get("offered", ())),
        )
        for row in table.iter_rows(named=True)
    ]
