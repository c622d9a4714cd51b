"""The record of what made a result: for each stage behind it, its models, device and versions."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lexsubcon.io import files, tables

Provenance = dict[str, Any]


def read(path: Path) -> Provenance:
    if path.suffix == ".parquet":
        return tables.read_provenance(path)
    if path.suffix == ".json":
        return dict(files.read_json(path).get("provenance", {}))
    return {}


def merge(records: Iterable[Mapping[str, Any]]) -> Provenance:
    """Join nested records. Their lists are sets, as shards may run on different machines."""
    merged: Provenance = {}
    for record in records:
        for name, value in record.items():
            if isinstance(value, Mapping):
                merged[name] = merge([merged.get(name, {}), value])
            elif isinstance(value, list):
                merged[name] = sorted({*merged.get(name, []), *value})
            else:
                merged[name] = value
    return merged


def summary(stages: Provenance) -> dict[str, Any]:
    """What really ran, for a signature."""
    ran = merge(stages.values())
    return {
        "device": "+".join(ran.get("device", ["cpu"])),
        "precision": "+".join(ran.get("precision", [])),
        "versions": {name: ", ".join(used) for name, used in sorted(ran["versions"].items())},
        "models": dict(sorted(ran.get("models", {}).items())),
    }
