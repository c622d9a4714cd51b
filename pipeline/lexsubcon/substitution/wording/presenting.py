"""Turns a ranking, and the check of how its words fit, into suggestions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from lexsubcon.core.queries import Ask
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.substitution.suggestions import Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.simplicity import is_simpler

DEFAULT_TOP = 10


def present(
    slots: Sequence[Slot],
    ranking: pl.DataFrame,
    checks: pl.DataFrame,
    weights: Mapping[str, float],
    standardise: bool,
    asks: Sequence[Ask] = (),
) -> Iterator[Suggestion]:
    """Without an ask for each slot, all given candidates, or the best ten proposals."""
    rows, checked = rows_by_instance(ranking), rows_by_instance(checks)
    for slot, ask in zip_longest(slots, asks):
        each, (check,) = slot.instance, checked[slot.instance.id]
        ranked = _substitutes(slot, rows.get(each.id, ()), check, weights, standardise)
        if ask and ask.simpler:
            ranked = (one for one in ranked if is_simpler(one.word, each.target, one.confidence))
        top = (ask and ask.top) or (None if each.given else DEFAULT_TOP)
        place = (each.text, each.start, each.end)
        yield Suggestion(*place, each.lemma, each.pos, list(islice(ranked, top)), check["warning"])


def _substitutes(
    slot: Slot,
    rows: Sequence[Mapping[str, Any]],
    check: Mapping[str, Any],
    weights: Mapping[str, float],
    standardise: bool,
) -> Iterator[Substitute]:
    wordings = {each["candidate"]: each for each in check["wordings"]}
    # The fit counts like the weightiest feature. By default the order is then the confidence's.
    scale = max(map(abs, weights.values())) / ((standardise and check["spread"]) or 1)
    fits = {lemma: scale * (each["shift"] or 0) for lemma, each in wordings.items()}
    name = "sentence fit" if "fit" in weights else "fit"  # an outside feature keeps its name
    scored = [(r["score"] + fits[r["candidate"]], r) for r in rows if r["candidate"] in wordings]
    seen = set()
    for score, row in sorted(scored, key=lambda each: -each[0]):
        lemma = row["candidate"]
        word, confidence = wordings[lemma]["word"], wordings[lemma]["confidence"]
        if slot.instance.given or word not in seen:
            seen.add(word)
            shares = {
                feature: weight * row[feature] for feature, weight in weights.items() if weight
            }
            shares |= {} if confidence is None else {name: fits[lemma]}
            text = slot.rewrite(word)
            yield Substitute(word, lemma, score, confidence, text, shares, zipf(word))
