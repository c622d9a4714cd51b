"""The lines of a text file that may be too large to hold, and may have bad bytes in a few."""

import gzip
import io
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import SURROGATE
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.row import Row

MAX_LINE_CHARACTERS = 10_000_000
ADVICE = (
    "save the file as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
)
UNDECODED = f"not UTF-8 text, or not in the named encoding; {ADVICE}"
Lines = Iterable[tuple[int, str]]


def open_text(file: UserFile, content: IO[bytes]) -> io.TextIOWrapper:
    """A byte that can't be decoded comes as a surrogate."""
    plain = gzip.GzipFile(fileobj=content, mode="rb") if file.gzipped else content
    try:
        return io.TextIOWrapper(plain, file.encoding, errors="surrogateescape", newline="")
    except LookupError:
        raise LexSubConError(f"--encoding: {file.encoding[:40]!r} is no text encoding") from None


def numbered_lines(file: UserFile, content: IO[bytes]) -> Iterator[tuple[int, str]]:
    """With their line ends."""
    with content, open_text(file, content) as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS:,} characters"
                raise LexSubConError(f"{file}, line {number}: longer than the limit of {limit}")
            if number == 1 and "\0" in line:
                raise LexSubConError(f"{file}, line 1: {UNDECODED}")
            yield number, line.removeprefix("\ufeff") if number == 1 else line


def text_row(number: int, cells: dict[str, str], problem: str | None = None) -> Row:
    """A byte that could not be decoded is spelt out, like \\xe9, so that it is not lost."""
    clean = {
        name: SURROGATE.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", cell)
        for name, cell in cells.items()
    }
    return Row(f"line {number}", clean, problem if clean == cells else UNDECODED)


def plain_rows(lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        if line.strip():
            yield text_row(number, {"text": line.rstrip("\r\n")})
