"""One stage with its settings and inputs, named by a hash of all that can change its result."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

KEY_LENGTH = 16


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    module: str
    code: str
    folder: Path
    # Paths under `folder`, with {key} and {shard} where a cached stage has them.
    outputs: tuple[str, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, "Step"] = field(default_factory=dict)
    models: Mapping[str, "Step"] = field(default_factory=dict)
    shards: int = 1
    # Inputs that no step of this plan makes. They count by their content, wherever they lie.
    files: Mapping[str, Path] = field(default_factory=dict)
    checksums: Mapping[str, str] = field(default_factory=dict)  # of those that exist

    @cached_property
    def key(self) -> str:
        upstream = {**{name: step.key for name, step in self.upstream.items()}, **self.checksums}
        identity = json.dumps([self.name, self.code, self.settings, upstream], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:KEY_LENGTH]

    @property
    def upstream(self) -> dict[str, "Step"]:
        return {**self.inputs, **self.models}

    @property
    def on_device(self) -> bool:
        """Whether it runs a model. ELMo is one that no step fetches."""
        return bool(self.models or self.settings.get("on_device"))

    def paths(self, shard: int | None = None) -> list[str]:
        """The outputs of one shard, or of all."""
        return [
            f"{self.folder}/{output.format(key=self.key, shard=f'{number}-of-{self.shards}')}"
            for number in ([shard] if shard else range(1, self.shards + 1))
            for output in self.outputs
        ]

    def input_paths(self, shard: int) -> dict[str, list[str]]:
        """A shard reads the matching shard of an input that is split alike, else all of it."""
        return {
            name: step.paths(shard if step.shards == self.shards else None)
            for name, step in self.upstream.items()
        }
