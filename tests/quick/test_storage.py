import json
import random

import polars as pl
import pyarrow.parquet as pq
import pytest

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import files, provenance, tables

TABLE = pl.DataFrame({"instance": ["007"], "score": [0.5]})


def test_a_table_keeps_its_version_and_provenance(tmp_path):
    path = tmp_path / "a [b]" / "table.parquet"
    tables.write(TABLE, path, {"pool": {"key": "ab"}})
    assert tables.read(path).equals(TABLE)
    header = json.loads(pq.read_schema(path).metadata[b"lexsubcon"])
    assert header == {"format_version": 1, "provenance": {"pool": {"key": "ab"}}}


def test_later_foreign_and_damaged_tables_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "table.parquet"
    monkeypatch.setattr(tables, "FORMAT_VERSION", 2)
    tables.write(TABLE, path, {})
    with pytest.raises(LexSubConError, match="format version 2: upgrade"):
        tables.read(path)
    TABLE.write_parquet(path)
    with pytest.raises(LexSubConError, match="no format version"):
        tables.read(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(LexSubConError, match=r"table\.parquet is damaged"):
        tables.read(path)


def test_no_flipped_bit_among_the_values_goes_unnoticed(tmp_path):
    path, generator = tmp_path / "table.parquet", random.Random(0)
    table = pl.DataFrame({"instance": map(str, range(50)), "score": [n / 7 for n in range(50)]})
    tables.write(table, path, {"pool": {"key": "ab"}})
    sound, refused = path.read_bytes(), 0
    footer = len(sound) - 8 - int.from_bytes(sound[-8:-4], "little")  # it has no checksum
    for place in range(footer):
        changed = bytearray(sound)
        changed[place] ^= 1 << generator.randrange(8)
        path.write_bytes(changed)
        try:
            assert tables.read(path).rows() == table.rows(), place
        except LexSubConError:
            refused += 1
    assert refused > footer / 2


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "out.txt"
    files.write_text(path, "old")
    with pytest.raises(UnicodeEncodeError):
        files.write_text(path, "new \ud800")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_shards_from_different_devices_are_both_reported():
    records = [{"pool": {"key": "ab", "device": [device]}} for device in ("cuda", "cpu", "cuda")]
    assert provenance.merge(records) == {"pool": {"key": "ab", "device": ["cpu", "cuda"]}}
