"""Substitutes for every target of one text."""

from collections.abc import Iterator
from dataclasses import replace

from lexsubcon.core.queries import Ask
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE
from lexsubcon.substitution.suggestions import LONGEST_COPIED_TEXT, Suggestion
from lexsubcon.substitution.wording.simplicity import is_hard


def suggest_all(
    engine: Engine, text: str, top: int | None, min_score: float, simpler: bool
) -> Iterator[Suggestion]:
    """Of a long text, a substitute's own `text` has only the words around it."""
    targets = engine.finder.find(text)
    if simpler:
        targets = [each for each in targets if is_hard(text[each.start : each.end])]
    is_long = len(text) > LONGEST_COPIED_TEXT
    for first in range(0, len(targets), TARGETS_AT_ONCE):
        batch = targets[first : first + TARGETS_AT_ONCE]
        answers = engine.suggest([Ask(each, top, simpler, min_score, is_long) for each in batch])
        for target, found in zip(batch, answers, strict=True):
            if found.substitutes and not found.target_warning:
                yield replace(found, text=text, start=target.start, end=target.end)
