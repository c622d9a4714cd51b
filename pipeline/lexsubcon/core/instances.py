"""A word to replace, in its text."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Self

# Bounds a window in text that has few spaces, such as a long URL.
MAX_CHARACTERS_PER_WORD = 30
WORD = re.compile(r"\S+")
Span = tuple[int, int]  # of characters; the end lies just past it


@dataclass(frozen=True)
class Instance:
    id: str
    text: str
    start: int
    end: int
    lemma: str
    pos: str  # WordNet's letters: n, v, a, r
    tag: str  # Penn Treebank, such as VBD
    given: tuple[str, ...] = ()  # the lemmas to rank, if the caller has its own
    offered: tuple[str, ...] = ()  # lemmas to rank beside the proposals

    @property
    def listed(self) -> tuple[str, ...]:
        """The lemmas that join the pool from outside, and are never pruned."""
        return self.given or self.offered

    @property
    def left(self) -> str:
        return self.text[: self.start]

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    @property
    def right(self) -> str:
        return self.text[self.end :]

    @property
    def seed(self) -> int:
        """A seed that doesn't depend on the run, the shard or the batch."""
        digest = hashlib.sha256(f"{self.start}:{self.text}".encode()).digest()
        return int.from_bytes(digest[:4])

    def window(self, words: int) -> Self:
        """The same target with at most `words` words on each side."""
        reach = words * MAX_CHARACTERS_PER_WORD
        before = list(WORD.finditer(self.text, max(0, self.start - reach), self.start))[-words:]
        after = list(WORD.finditer(self.text, self.end, self.end + reach))[:words]
        first = before[0].start() if before else self.start
        last = after[-1].end() if after else self.end
        return replace(
            self, text=self.text[first:last], start=self.start - first, end=self.end - first
        )

    def substituted(self, lemma: str, word: str) -> Self:
        """The instance with `word`, a form of `lemma`, as its target."""
        text = self.left + word + self.right
        return replace(self, text=text, end=self.start + len(word), lemma=lemma)
