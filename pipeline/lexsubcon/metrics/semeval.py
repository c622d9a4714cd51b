"""best, oot and their modes as the SemEval-2007 scorer computes them, quirks included.

Also precision and recall at a depth, which count every gold line and have no quirks.
Each function gives one value per item that counts. A missing answer scores 0.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Gold = Mapping[str, Sequence[tuple[str, int]]]
Answers = Mapping[str, Sequence[str]]

OOT_ANSWERS = 10
# Unanchored and ASCII, so it loses one-letter words and whatever precedes an odd character.
ENTRY = re.compile(r"(\w[\w'\s-]+) (\d+)", re.ASCII)
FIRST_COUNT = re.compile(r"[\w'\s-] (\d+)", re.ASCII)


@dataclass(frozen=True)
class ScoredItem:
    shares: dict[str, float]
    mode: str | None

    def credit(self, answers: Sequence[str]) -> float:
        return sum(self.shares.get(answer, 0.0) for answer in answers)


def scored_items(gold: Gold) -> dict[str, ScoredItem]:
    items = {}
    for identifier, substitutes in gold.items():
        # "pn" marks a proper noun, but the scorer drops any word that has those letters.
        entries = [f"{word} {count}" for word, count in substitutes if "pn" not in word]
        first = FIRST_COUNT.search(entries[0]) if entries else None
        if len(entries) > 1 or (first and int(first[1]) > 1):
            items[identifier] = _read_entries(entries)
    return items


def _read_entries(entries: list[str]) -> ScoredItem:
    matches = filter(None, map(ENTRY.search, entries))
    read = [(match[1].replace("'", "", 1), int(match[2])) for match in matches]
    counts = dict(read)
    total = sum(counts.values()) or 1
    shares = {word: count / total for word, count in counts.items()}
    shares |= {word.replace("-", " "): share for word, share in shares.items() if "-" in word}
    has_mode = read and all(count != read[0][1] for _, count in read[1:])
    return ScoredItem(shares, read[0][0] if has_mode else None)


def normalise(answer: str) -> str:
    return re.sub(r"^non[-\s]", "non", answer).replace("-", " ").replace("'", "", 1)


def best(items: Mapping[str, ScoredItem], answers: Answers) -> dict[str, float]:
    given = {identifier: _given(answers, identifier) for identifier in items}
    return {
        name: item.credit(given[name]) / max(1, len(given[name])) for name, item in items.items()
    }


def oot(items: Mapping[str, ScoredItem], answers: Answers) -> dict[str, float]:
    return {name: item.credit(_given(answers, name)[:OOT_ANSWERS]) for name, item in items.items()}


def mode_found(items: Mapping[str, ScoredItem], answers: Answers, depth: int) -> dict[str, float]:
    """For items that have a mode: whether it is among the first `depth` answers."""
    return {
        identifier: float(item.mode in _given(answers, identifier)[:depth])
        for identifier, item in items.items()
        if item.mode is not None
    }


def precision_at(gold: Gold, answers: Answers, depth: int) -> dict[str, float]:
    return {name: _hits(gold, answers, name, depth) / depth for name in gold}


def recall_at(gold: Gold, answers: Answers, depth: int) -> dict[str, float]:
    return {
        name: _hits(gold, answers, name, depth) / max(1, len(dict(substitutes)))
        for name, substitutes in gold.items()
    }


def _hits(gold: Gold, answers: Answers, identifier: str, depth: int) -> int:
    """How many gold substitutes, as written, are among the first `depth` answers."""
    return len(dict(gold[identifier]).keys() & answers.get(identifier, ())[:depth])


def _given(answers: Answers, identifier: str) -> list[str]:
    return [normalise(answer) for answer in answers.get(identifier, ())]
