"""A large dictionary that is prepared once, and of which a process reads only what it asks for."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import Any

from lexsubcon.io.prepared import code_version, prepared

FILE = "entries.sqlite"
Entries = Iterable[tuple[str, Any]]


class Lookup:
    """`entries` gives each key with anything that JSON can hold."""

    def __init__(self, name: str, identity: object, entries: Callable[[], Entries]) -> None:
        code = code_version(__file__, entries.__code__.co_filename)
        folder = prepared(name, [identity, code], lambda draft: _write(draft / FILE, entries()))
        address = f"{(folder / FILE).resolve().as_uri()}?immutable=1&mode=ro"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._database.execute(f"PRAGMA mmap_size = {(folder / FILE).stat().st_size}")
        self._lock = Lock()

    def get(self, key: str, default: Any = None) -> Any:
        with self._lock:
            found = self._database.execute(
                "SELECT value FROM entries WHERE key = ?", (_stored(key),)
            )
            row = found.fetchone()
        return default if row is None else json.loads(row[0])

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()


def _stored(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _write(path: Path, entries: Entries) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE entries (key BLOB PRIMARY KEY, value TEXT) WITHOUT ROWID")
        rows = sorted(
            (_stored(key), json.dumps(value, separators=(",", ":"))) for key, value in entries
        )
        database.executemany("INSERT INTO entries VALUES (?, ?)", rows)
