"""A private copy of an input, so that every pass over it reads the same bytes."""

import hashlib
import io
import os
import stat
import threading
import weakref
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import reporting_write_failure
from lexsubcon.io.user_tables.formats import STDIN, UserFile

BLOCK_BYTES = 2**20


class Snapshot:
    """The copy has no name on disk, so not even a kill leaves it behind."""

    def __init__(self, file: UserFile) -> None:
        self._copy, self._lock = TemporaryFile(buffering=0), threading.Lock()  # noqa: SIM115
        weakref.finalize(self, self._copy.close)
        self.size, digest, before = 0, hashlib.sha256(), _version(file)
        with file.open() as original:
            while block := original.read(BLOCK_BYTES):
                digest.update(block)
                self.size += len(block)
                with reporting_write_failure(f"a copy of {file} in {gettempdir()}"):
                    while block:
                        block = block[self._copy.write(block) :]
        if _version(file) != before:
            raise LexSubConError(f"{file} was saved while it was being read: run again")
        self.sha256 = digest.hexdigest()

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Reader(self))

    def read_at(self, offset: int, buffer: Any) -> int:
        with self._lock:
            self._copy.seek(offset)
            return self._copy.readinto(buffer)


def _version(file: UserFile) -> tuple[int, int] | None:
    state = file.state(STDIN)
    return (state.st_size, state.st_mtime_ns) if state and stat.S_ISREG(state.st_mode) else None


class _Reader(io.RawIOBase):
    """Has its own position, as passes may overlap."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._offset = snapshot, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._offset = offset + (0, self._offset, self._snapshot.size)[whence]
        return self._offset

    def readinto(self, buffer: Any) -> int:
        count = self._snapshot.read_at(self._offset, buffer)
        self._offset += count
        return count
