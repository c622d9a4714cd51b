"""Turns a ranking into suggestions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from lexsubcon.core.queries import Ask
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.suggestions import Substitute, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.simplicity import frequency, is_simpler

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
    asks: Sequence[Ask] = (),
) -> Iterator[Suggestion]:
    """Without an ask for each slot, all given candidates, or the best ten proposals."""
    rows = rows_by_instance(ranking)
    for slot, ask in zip_longest(slots, asks):
        each = slot.instance
        ranked = _substitutes(slot, rows.get(each.id, ()), weights, wordnet, screen)
        if ask and ask.simpler:
            ranked = (one for one in ranked if is_simpler(one.word, each.target, one.confidence))
        top = (ask and ask.top) or (None if each.given else DEFAULT_TOP)
        best = list(islice(ranked, top))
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
            score, confidence, text = row["score"], row["confidence"], slot.rewrite(word)
            yield Substitute(word, lemma, score, confidence, text, shares, frequency(word))
