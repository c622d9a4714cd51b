"""Takes one JSON array apart as it is read, so that only an item is held at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO

from lexsubcon.io.user_tables.lines import MAX_LINE_CHARACTERS

BLOCK_CHARACTERS = 2**16
SPACE = re.compile(r"[ \t\r\n]*")
DECODER = json.JSONDecoder(parse_int=str)  # it only finds where an item ends


class NotJsonError(Exception):
    """The array is broken, at the line that the message names."""


def is_array(start: str) -> bool:
    """Hugging Face's `to_json` writes JSON Lines, whatever the file's name."""
    return start.lstrip("\ufeff \t\r\n").startswith("[")


def array_items(file: IO[str]) -> Iterator[str]:
    """Each item's own text."""
    window = _Window(file)
    window.take("\ufeff")
    window.take("[")
    if not window.take("]"):
        yield window.item()
        while window.take(","):
            yield window.item()
        if not window.take("]"):
            raise window.error("expected a comma or ]")
    if window.next_sign():
        raise window.error("there is more after the array")


class _Window:
    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._line = file, "", 0, 1

    def next_sign(self) -> str:
        """Empty at the end of the file."""
        while True:
            self._at = self._past_space(self._at)
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def take(self, sign: str) -> bool:
        found = self.next_sign() == sign
        self._at += found
        return found

    def item(self) -> str:
        self.next_sign()
        while True:
            try:
                _, end = DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self.error("nested too deeply") from None
            except json.JSONDecodeError as error:
                if len(self._text) - self._at > MAX_LINE_CHARACTERS:
                    limit = f"or an item is past the limit of {MAX_LINE_CHARACTERS:,} characters"
                    raise self.error(f"{error.msg.removesuffix(' at')}, {limit}", error) from error
                if not self._read_on():
                    raise self.error(error.msg.removesuffix(" at"), error) from error
            else:
                # A number may go on in the next block, even after "1e+".
                if end + len("e+") < len(self._text) or not self._read_on():
                    start, self._at = self._at, end
                    return self._text[start:end]

    def error(self, problem: str, cause: json.JSONDecodeError | None = None) -> NotJsonError:
        line = self._line + self._text.count("\n", 0, cause.pos if cause else self._at)
        return NotJsonError(f"not JSON: {problem} (line {line})")

    def _past_space(self, at: int) -> int:
        space = SPACE.match(self._text, at)
        return space.end() if space else at

    def _read_on(self) -> bool:
        """Doubles what is held of a long item, so that trying it again stays linear."""
        more = self._file.read(max(BLOCK_CHARACTERS, len(self._text) - self._at))
        if more:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
