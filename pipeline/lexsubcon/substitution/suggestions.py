"""What a caller gets back."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

# For all of a longer text's targets, a copy of it for each answer would grow with its square.
LONGEST_COPIED_TEXT = 2000


class Ranked(NamedTuple):
    """A lemma before it is worded."""

    lemma: str
    score: float
    shares: dict[str, float]


@dataclass(frozen=True)
class Substitute:
    word: str  # inflected to fit
    lemma: str
    score: float  # compares the substitutes of one target
    confidence: float  # the chance that `word` can be used as it stands
    text: str  # the whole text, with `word` in place
    features: dict[str, float]  # each feature's share: they add up to `score`
    frequency: float | None = None  # of `word`, on the Zipf scale


@dataclass(frozen=True)
class Suggestion:
    text: str  # without the stars
    start: int
    end: int
    lemma: str
    pos: str  # n, v, a or r
    substitutes: list[Substitute]  # best first
    target_warning: str | None = None  # why the target is a poor one, such as a name

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    def to_dict(self) -> dict[str, Any]:
        """The object that `lexsubcon suggest --json` prints."""
        return asdict(self)


def whole_text_dict(text: str, suggestions: Sequence[Suggestion]) -> dict[str, Any]:
    """The object that `lexsubcon suggest --all --json` prints."""
    own = {"text": text if len(text) <= LONGEST_COPIED_TEXT else None}
    return {"text": text, "suggestions": [each.to_dict() | own for each in suggestions]}
