"""Two words in a text, and the same two in a second text."""

import unicodedata
from dataclasses import dataclass

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.core.queries import MAX_TEXT_CHARACTERS, STARRED, Query, check_text, locate


@dataclass(frozen=True)
class Context:
    text: str
    spans: tuple[Span, ...]  # in the text's order: every method is symmetric

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


@dataclass(frozen=True)
class Pair:
    lemmas: tuple[str, str]
    contexts: tuple[Context, Context]


def read_marks(marked: str, what: str = "the text") -> Context:
    """A text with two words in *stars*."""
    check_text(what, marked, MAX_TEXT_CHARACTERS)
    # Cased tokenizers read č and c with a combining caron as different letters.
    parts = STARRED.split(unicodedata.normalize("NFC", marked))
    if (marks := len(parts) // 3) != 2:
        raise LexSubConError(
            f"{what} has {marks} word{'s' * (marks != 1)} in stars: "
            "mark exactly two, as in 'the *coast* and the *shore*'"
        )
    before, _, first, between, _, second, after = parts
    context = join_parts(before, first, between, second, after)
    targets = (locate(Query(context.text, start=start, end=end)) for start, end in context.spans)
    return Context(context.text, tuple((each.start, each.end) for each in targets))


def join_parts(before: str, first: str, between: str, second: str, after: str) -> Context:
    start = len(before + first + between)
    spans = ((len(before), len(before + first)), (start, start + len(second)))
    return Context(before + first + between + second + after, spans)
