"""Substitutes for every target of one text."""

from collections.abc import Iterator
from dataclasses import replace

from lexsubcon.core.queries import Ask
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.suggestions import LONGEST_COPIED_TEXT, Suggestion
from lexsubcon.substitution.wording.simplicity import is_hard

TARGETS_PER_BATCH = 32


def suggest_all(
    engine: Engine, text: str, top: int | None, min_score: float, simpler: bool
) -> Iterator[Suggestion]:
    """Of a long text, a substitute's own `text` has only the words around it."""
    targets = engine.finder.find(text)
    if simpler:
        targets = [each for each in targets if is_hard(text[each.start : each.end])]
    for first in range(0, len(targets), TARGETS_PER_BATCH):
        batch = targets[first : first + TARGETS_PER_BATCH]
        seen = batch if len(text) <= LONGEST_COPIED_TEXT else map(engine.excerpt, batch)
        answers = engine.suggest([Ask(each, top, simpler, min_score) for each in seen])
        for target, found in zip(batch, answers, strict=True):
            if kept := [each for each in found.substitutes if (each.confidence or 0) >= min_score]:
                yield replace(
                    found, text=text, start=target.start, end=target.end, substitutes=kept
                )
