"""What a caller gives, and gets back."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Example:
    """A text, or a list of tokens with their BIO `tags`. `spans` are (start, end) in characters.

    If the tags are not BIO, `outside` is the one that means no label, such as 0.
    """

    text: str | Sequence[str]
    _: KW_ONLY
    spans: Sequence[tuple[int, int]] = ()
    tags: Sequence[str | int] | None = None
    outside: str | int | None = None


@dataclass(frozen=True)
class Change:
    old: str
    new: str
    # Characters of a text, or places in a list of tokens.
    old_start: int
    old_end: int
    new_start: int
    new_end: int


@dataclass(frozen=True)
class Variant:
    text: str  # of tokens, with a space between them
    tokens: list[str] | None  # as many as before, so that their tags still fit
    spans: list[tuple[int, int]]  # the example's, where they now lie
    changes: list[Change]
