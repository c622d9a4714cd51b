"""A user's file, or a pipe, and the format that its name or a flag gives it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lexsubcon.core.errors import LexSubConError

FORMATS = ("txt", "csv", "tsv", "jsonl", "json", "conll", "parquet", "xlsx")
BINARY_FORMATS = ("parquet", "xlsx")
OTHER_NAMES = {"ndjson": "jsonl"}
PIPE = Path("-")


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
        if found is None and path == PIPE:
            raise LexSubConError(f"a pipe needs --format, which is one of {', '.join(FORMATS)}")
        if found is None:
            raise LexSubConError(f"{path}: the name must end in one of .{', .'.join(FORMATS)}")
        if name.endswith(".gz") and found in BINARY_FORMATS:
            raise LexSubConError(f"{path}: a .{found} file is compressed already, so leave out .gz")
        return cls(path, found, name.endswith(".gz"))

    @property
    def is_pipe(self) -> bool:
        return self.path == PIPE

    def __str__(self) -> str:
        return "the pipe" if self.is_pipe else str(self.path)
