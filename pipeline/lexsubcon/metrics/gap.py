"""Generalised average precision (Kishida 2005), on single words as in Melamud et al. 2015."""

from collections.abc import Sequence
from itertools import accumulate

from lexsubcon.metrics.semeval import Answers, Gold


def gap(gold: Gold, rankings: Answers) -> dict[str, float]:
    """One value for each item that has a single-word gold substitute."""
    values = {}
    for identifier, substitutes in gold.items():
        single = [(word, count) for word, count in substitutes if is_single(word) and count]
        if single:
            counts = dict(single)
            # A word listed twice would earn twice, and could take GAP past 1.
            ranked = dict.fromkeys(filter(is_single, rankings.get(identifier, ())))
            reached = _precision_sum([counts.get(word, 0) for word in ranked])
            ideal = _precision_sum(sorted((count for _, count in single), reverse=True))
            values[identifier] = reached / ideal
    return values


def is_single(word: str) -> bool:
    return " " not in word and "-" not in word


def _precision_sum(counts: Sequence[int]) -> float:
    running = zip(counts, accumulate(counts), strict=True)
    return sum(total / place for place, (count, total) in enumerate(running, start=1) if count)
