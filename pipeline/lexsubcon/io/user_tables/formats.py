"""A user's file, or a pipe, and the format that its name or a flag gives it."""

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from lexsubcon.core.errors import LexSubConError

FORMATS = ("txt", "csv", "tsv", "jsonl", "json", "conll", "parquet", "xlsx")
BINARY_FORMATS = ("parquet", "xlsx")
OTHER_NAMES = {"ndjson": "jsonl"}
PIPE = Path("-")
STDIN, STDOUT = 0, 1
DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"))  # /dev/stdout may lead to a plain file


def is_pipe(path: Path) -> bool:
    """Whether it can be read only once, and is written to in place: -, a FIFO or a device."""
    if path == PIPE:
        return True
    is_special = path.parent in DESCRIPTOR_FOLDERS or not path.is_file()
    return is_special and path.exists() and not path.is_dir()


@dataclass(frozen=True)
class UserFile:
    path: Path
    format: str
    gzipped: bool = False
    encoding: str = "utf-8"  # for reading; every output is UTF-8
    guards_formulas: bool = True  # for writing CSV and TSV

    @classmethod
    def at(cls, path: Path, fallback: str | None = None) -> Self:
        """`fallback` is the format of a pipe, and of a name that gives none."""
        name = path.name.lower()
        stem, dot, suffix = name.removesuffix(".gz").rpartition(".")
        suffix = OTHER_NAMES.get(suffix, suffix) if dot and stem else ""
        found = suffix if suffix in FORMATS else fallback
        if found is None and is_pipe(path):
            raise LexSubConError(f"a pipe needs --format, which is one of {', '.join(FORMATS)}")
        if found is None:
            raise LexSubConError(f"{path}: the name must end in one of .{', .'.join(FORMATS)}")
        if name.endswith(".gz") and found in BINARY_FORMATS:
            raise LexSubConError(f"{path}: a .{found} file is compressed already, so leave out .gz")
        return cls(path, found, name.endswith(".gz"))

    @cached_property
    def is_pipe(self) -> bool:
        return is_pipe(self.path)

    @property
    def real_path(self) -> Path:
        """Past any link, and past a folder that does not exist, as in absent/../a.csv."""
        return Path(os.path.realpath(self.path))

    def open(self) -> IO[bytes]:
        return sys.stdin.buffer if self.path == PIPE else self.path.open("rb")

    def state(self, descriptor: int) -> os.stat_result | None:
        """None if there is no such file. `descriptor` is the one that - stands for."""
        try:
            if self.path == PIPE:
                return os.fstat(descriptor)
            return (self.path if self.is_pipe else self.real_path).stat()
        except OSError:
            return None

    def __str__(self) -> str:
        return "the pipe" if self.path == PIPE else str(self.path)
