"""What a caller gets back."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Substitute:
    word: str  # inflected to fit
    lemma: str
    score: float  # compares the substitutes of one target
    confidence: float | None  # from 0 to 1, and compares across texts; None without a ranker
    text: str  # the whole text, with `word` in place
    features: dict[str, float]  # each feature's share: they add up to `score`


@dataclass(frozen=True)
class Suggestion:
    text: str  # without the stars
    start: int
    end: int
    lemma: str
    pos: str  # n, v, a or r
    substitutes: list[Substitute]  # best first

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    def to_dict(self) -> dict[str, Any]:
        """The object that `lexsubcon suggest --json` prints."""
        return asdict(self)
