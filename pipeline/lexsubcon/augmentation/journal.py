"""The finished rows of a run, a line each, so that the same command goes on after a kill."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import reporting_write_failure


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.rows = whole = 0
        for line in self.lines():
            if not line.endswith(b"]\n"):  # cut off by the kill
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
def open_journal(output: Path, identity: Any) -> Iterator[Journal]:
    """Beside `output`, and deleted on success. A run with another `identity` has its own."""
    key = hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()
    path = output.with_name(f"{output.name}.{key[:12]}.progress")
    lock = FileLock(f"{path}.lock", blocking=False)
    with reporting_write_failure(output):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise LexSubConError(f"another run is writing {output}") from None
        try:
            with path.open("a+b") as file:
                yield Journal(file)
            path.unlink()
        finally:
            if path.exists() and not path.stat().st_size:
                path.unlink()
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)
