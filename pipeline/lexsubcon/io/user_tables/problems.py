"""The bad rows of a file. A mistake that many rows share is said once."""

import re

KINDS_SHOWN = 20
PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")


class Problems:
    def __init__(self) -> None:
        self.rows = 0
        self._first: dict[str, str] = {}
        self._counts: dict[str, int] = {}

    def add(self, place: str, problem: object) -> None:
        self.rows += 1
        kind = PARTICULARS.sub("", str(problem))
        if kind in self._first or len(self._first) < KINDS_SHOWN:
            self._first.setdefault(kind, f"{place}: {problem}")
            self._counts[kind] = self._counts.get(kind, 0) + 1

    def described(self) -> list[str]:
        """The first row of each kind."""
        lines = [
            first + f" ({count:,} rows have this mistake)" * (count > 1)
            for first, count in zip(self._first.values(), self._counts.values(), strict=True)
        ]
        others = self.rows - sum(self._counts.values())
        return lines + [f"{others:,} more rows have other mistakes"] * bool(others)
