"""Parquet files, whose categorical columns keep their categories in order, used or not."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.row import Categories, Row, RowFile, canonical, check_columns

ROWS_PER_BATCH, ROWS_PER_GROUP = 256, 1024


def read_parquet(
    file: UserFile, content: Callable[[], IO[bytes]], required: Sequence[str]
) -> RowFile:
    with content() as opened:
        table = pq.ParquetFile(opened)
        schema = table.schema_arrow
        check_columns(file, schema.names, required)
        categories = {
            field.name: _categories(table, field.name)
            for field in schema
            if pa.types.is_dictionary(field.type)
        }
    for place, field in enumerate(schema):
        if field.name in categories and canonical(field.name) in required:
            # The variants of a text are new categories, which its codes need room for.
            roomy = pa.dictionary(pa.int32(), field.type.value_type, field.type.ordered)
            schema = schema.set(place, field.with_type(roomy))

    def rows() -> Iterator[Row]:
        with content() as opened:
            size = _rows_at_once(ROWS_PER_BATCH, categories)
            batches = pq.ParquetFile(opened, buffer_size=2**20).iter_batches(size)
            for number, cells in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
                if any(cell is not None for cell in cells.values()):
                    yield Row(f"row {number}", cells)

    return RowFile(file, schema, None, rows, categories=categories)


def _categories(table: pq.ParquetFile, name: str) -> list[Any]:
    groups = (table.read_row_group(n, [name])[name] for n in range(table.num_row_groups))
    lists = (chunk.dictionary.to_pylist() for group in groups for chunk in group.chunks)
    return list(dict.fromkeys(chain.from_iterable(lists)))


def _rows_at_once(usual: int, categories: Categories) -> int:
    """Each batch carries all the categories, so one with fewer rows would take quadratic time."""
    return max([usual, *map(len, categories.values())])


def write_parquet(
    records: Iterator[Mapping[str, Any]], schema: pa.Schema, categories: Categories, path: Path
) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while group := list(islice(records, _rows_at_once(ROWS_PER_GROUP, categories))):
            columns = [
                _column([each.get(field.name) for each in group], field, categories)
                for field in schema
            ]
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))


def _column(cells: list[Any], field: pa.Field, categories: Categories) -> pa.Array:
    # Arrow numbers the categories as it meets them, so it meets the known ones first.
    known = categories.get(field.name, [])
    return pa.array([*known, *cells], field.type)[len(known) :]
