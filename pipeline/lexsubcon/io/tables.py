"""Parquet tables that carry their format version, checksums and a record of what made them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from polars.exceptions import ComputeError

from lexsubcon.core.errors import DamagedFileError
from lexsubcon.io.files import FORMAT_VERSION, without_version, written_atomically

METADATA_KEY = b"lexsubcon"

# Each function imports pyarrow itself, as an answer from prepared files needs none.


def write(table: pl.DataFrame, path: Path, provenance: Mapping[str, Any]) -> None:
    import pyarrow.parquet as pq

    arrow = table.to_arrow().replace_schema_metadata(metadata(provenance))
    with written_atomically(path) as draft:
        pq.write_table(arrow, draft, compression="zstd", write_page_checksum=True)


def metadata(provenance: Mapping[str, Any]) -> dict[bytes, str]:
    return {METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, "provenance": provenance})}


def read(path: Path) -> pl.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    read_provenance(path)  # refuses a damaged file or a later format
    with _reporting_damage(path):
        # polars skips the checksums, and a table read by pyarrow holds over twice the memory.
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            file.scan_contents(batch_size=1024)
        pa.default_memory_pool().release_unused()
        return pl.read_parquet(path, glob=False)


def read_provenance(path: Path) -> dict[str, Any]:
    import pyarrow.parquet as pq

    with _reporting_damage(path):
        header = json.loads((pq.read_schema(path).metadata or {}).get(METADATA_KEY, "{}"))
        return dict(without_version(header, path)["provenance"])


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (ValueError, KeyError, pa.ArrowNotImplementedError, ComputeError, OSError) as error:
        if getattr(error, "errno", None):  # the system's fault, not the content's
            raise
        raise DamagedFileError(path) from error


def rows_by_instance(table: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    return table.rows_by_key("instance", named=True)
