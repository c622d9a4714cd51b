"""Turns a ranking into suggestions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import polars as pl

from lexsubcon.io.tables import rows_by_instance
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.suggestions import Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.screening import Screen

DEFAULT_TOP = 10


def with_confidence(ranking: pl.DataFrame, learned: pl.DataFrame | None) -> pl.DataFrame:
    """The ranker was fitted to shares of the annotators' votes, so its log-odds are calibrated."""
    if learned is None:
        return ranking.with_columns(confidence=None)
    confidence = learned.select(*KEYS, confidence=1 / (1 + (-pl.col("score")).exp()))
    return ranking.join(confidence, on=KEYS, how="left", maintain_order="left")


def present(
    slots: Sequence[Slot],
    ranking: pl.DataFrame,
    weights: Mapping[str, float],
    wordnet: WordNet,
    screen: Screen,
    top: int | None = None,
) -> Iterator[Suggestion]:
    """By default all given candidates, or the best ten proposals."""
    rows = rows_by_instance(ranking)
    for slot in slots:
        each = slot.instance
        ranked = _substitutes(slot, rows.get(each.id, ()), weights, wordnet, screen)
        best = list(islice(ranked, top or (None if each.given else DEFAULT_TOP)))
        yield Suggestion(each.text, each.start, each.end, each.lemma, each.pos, best)


def _substitutes(
    slot: Slot,
    rows: Sequence[Mapping[str, Any]],
    weights: Mapping[str, float],
    wordnet: WordNet,
    screen: Screen,
) -> Iterator[Substitute]:
    seen = set()
    for row in rows:
        lemma = row["candidate"]
        word = slot.word(lemma, wordnet)
        if slot.instance.given or (word not in seen and screen.passes(lemma, slot.instance)):
            seen.add(word)
            shares = {name: weight * row[name] for name, weight in weights.items() if weight}
            yield Substitute(
                word, lemma, row["score"], row["confidence"], slot.rewrite(word), shares
            )
