"""Parquet tables that carry their format version and a record of what made them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexsubcon.errors import DamagedFileError
from lexsubcon.files import FORMAT_VERSION, without_version, written_atomically

METADATA_KEY = b"lexsubcon"


def write(table: pl.DataFrame, path: Path, provenance: Mapping[str, Any]) -> None:
    arrow = table.to_arrow().replace_schema_metadata(metadata(provenance))
    with written_atomically(path) as draft:
        pq.write_table(arrow, draft, compression="zstd")


def metadata(provenance: Mapping[str, Any]) -> dict[bytes, str]:
    return {METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, "provenance": provenance})}


def read(path: Path) -> pl.DataFrame:
    read_provenance(path)  # refuses a damaged file or a later format
    try:
        return pl.read_parquet(path, glob=False)
    except pl.exceptions.ComputeError as error:
        raise DamagedFileError(path) from error


def read_provenance(path: Path) -> dict[str, Any]:
    try:
        stored = pq.read_schema(path).metadata or {}
    except (pa.ArrowInvalid, OSError) as error:
        if getattr(error, "errno", None):  # the system's fault, not the content's
            raise
        raise DamagedFileError(path) from error
    header = without_version(json.loads(stored.get(METADATA_KEY, "{}")), path)
    return dict(header["provenance"])


def rows_by_instance(table: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    return table.rows_by_key("instance", named=True)
