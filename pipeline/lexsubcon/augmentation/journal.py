"""The finished rows of a run, a line each, so that the same command goes on after a kill."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from lexsubcon.augmentation.variant_files import is_of
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import reporting_write_failure
from lexsubcon.io.user_tables.row import Row, RowFile


class Journal:
    def __init__(self, file: BinaryIO, rows: Iterable[Row]) -> None:
        self._file = file
        self.rows = whole = 0
        for line, row in zip(self.lines(), rows, strict=False):
            if not (line.endswith(b"\n") and is_of(row, line)):  # cut off by the kill, or damaged
                break
            self.rows, whole = self.rows + 1, whole + len(line)
        file.truncate(whole)

    def add(self, lines: Iterable[bytes]) -> None:
        self._file.writelines(line + b"\n" for line in lines)
        self._file.flush()

    def lines(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(self._file)


@contextmanager
def open_journal(output: Path, source: RowFile, settings: Any) -> Iterator[Journal]:
    """Beside `output`, and deleted on success. A run with other rows or settings has its own."""
    identity = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for row in source.rows():
        identity.update(repr(row.cells).encode())
    path = output.with_name(f"{output.name}.{identity.hexdigest()[:12]}.progress")
    lock = FileLock(f"{path}.lock", blocking=False)
    with reporting_write_failure(output):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise LexSubConError(f"another run is writing {output}") from None
        try:
            # It has words of the texts, which may be private.
            with open(path, "a+b", opener=partial(os.open, mode=0o600)) as file:
                yield Journal(file, source.rows())
            path.unlink()
        finally:
            if path.exists() and not path.stat().st_size:
                path.unlink()
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)
