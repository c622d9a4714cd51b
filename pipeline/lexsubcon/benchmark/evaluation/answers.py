"""What each kind of prediction file holds of a ranking."""

from collections.abc import Iterable

import polars as pl

from lexsubcon.metrics.semeval import OOT_ANSWERS, Answers

Scored = dict[str, list[tuple[str, float]]]  # by instance, best first
# SWORDS gets them all, as its lenient figures skip the words that nobody rated.
DEPTHS = {"best": 1, "oot": OOT_ANSWERS, "swords": None, "ranked": None}


def scored_answers(kind: str, instances: pl.DataFrame, ranking: pl.DataFrame) -> Scored:
    if depth := DEPTHS[kind]:
        ranking = ranking.filter(pl.col("rank") <= depth)
    scores: dict[str, dict[str, float]] = {identifier: {} for identifier in instances["instance"]}
    for identifier, candidate, score in ranking["instance", "candidate", "score"].iter_rows():
        scores[identifier][candidate] = score
    if kind != "ranked":
        return {identifier: list(scored.items()) for identifier, scored in scores.items()}
    return {  # as the gold spells them
        name: sorted(zip(typed, map(scores[name].__getitem__, given), strict=True), key=_falling)
        for name, given, typed in instances["instance", "given", "typed"].iter_rows()
    }


def answers(
    kinds: Iterable[str], instances: pl.DataFrame, ranking: pl.DataFrame
) -> dict[str, Answers]:
    """By kind, as if read back from the files."""
    return {
        kind: {
            identifier: [word for word, _ in scored]
            for identifier, scored in scored_answers(kind, instances, ranking).items()
        }
        for kind in kinds
    }


def _falling(entry: tuple[str, float]) -> float:
    return -entry[1]
