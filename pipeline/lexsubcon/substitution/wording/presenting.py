"""Turns a target's ranked lemmas into a suggestion."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from lexsubcon.lexicon.frequency import zipf
from lexsubcon.substitution.suggestions import Ranked, Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.simplicity import is_simpler
from lexsubcon.substitution.wording.wording import Wording

DEFAULT_TOP = 10


def present(
    slot: Slot,
    ranking: Iterable[Ranked],
    wording_of: Callable[[str], Wording | None],
    warning: str | None,
    top: int | None = None,
    simpler: bool = False,
) -> Suggestion:
    """By default all given candidates, or the best ten proposals."""
    each, found = slot.instance, _substitutes(slot, ranking, wording_of)
    if simpler:
        found = (one for one in found if is_simpler(one.word, each.target, one.confidence))
    wanted = top or (sys.maxsize if each.given else DEFAULT_TOP)
    kept = list(islice(found, min(wanted, sys.maxsize)))  # islice takes no more
    return Suggestion(each.text, each.start, each.end, each.lemma, each.pos, kept, warning)


def _substitutes(
    slot: Slot, ranking: Iterable[Ranked], wording_of: Callable[[str], Wording | None]
) -> Iterator[Substitute]:
    seen = set()
    for lemma, score, shares in ranking:
        if (wording := wording_of(lemma)) and (slot.instance.given or wording.word not in seen):
            word, confidence = wording
            seen.add(word)
            yield Substitute(word, lemma, score, confidence, slot.rewrite(word), shares, zipf(word))
