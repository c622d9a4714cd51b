"""Draws distinct sets of edits from the substitutes that passed."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexsubcon.augmentation.passages import Edit, Passage

PATIENCE = 100  # draws that give nothing new, before one word fewer is changed
Draw = tuple[tuple[Edit, ...], ...]  # one variant of a row: for each passage, its edits in order


class Outcome(NamedTuple):
    draws: list[Draw]
    why_none: str  # empty if there are any


@dataclass(frozen=True)
class Site:
    """A word's substitutes. Each is one edit, or two with its article's."""

    start: int
    end: int
    options: list[tuple[Edit, ...]]
    odds: list[float]  # that each is usable


def draw_variants(
    row: Sequence[Passage], sites: Sequence[Sequence[Site]], count: int, rate: float, seed: int
) -> list[Draw]:
    """Seeded by the row's texts, so a row gets the same wherever it stands."""
    generator = random.Random(json.dumps([seed, *(passage.text for passage in row)]))
    sizes = [
        min(len(own), max(1, round(rate * len(passage.text.split()))))
        for passage, own in zip(row, sites, strict=True)
    ]
    found: dict[Draw, None] = {}
    misses = 0
    while len(found) < count and any(sizes):
        draw = tuple(map(_draw, row, sites, sizes, [generator] * len(row)))
        if draw in found or _converges(draw):
            misses += 1
        else:
            found[draw], misses = None, 0
        if misses == PATIENCE:
            sizes[sizes.index(max(sizes))] -= 1
            misses = 0
    return list(found)


def _converges(draw: Draw) -> bool:
    """Whether two of the row's texts get the same new word."""
    words = [word for edits in draw for word in {edit.new.lower() for edit in edits} - {"a", "an"}]
    return len(set(words)) < len(words)


def _draw(
    passage: Passage, sites: Sequence[Site], size: int, generator: random.Random
) -> tuple[Edit, ...]:
    taken: set[int] = set()
    edits: list[Edit] = []
    # A shuffle in which each word comes next in proportion to its substitutes' odds.
    waits = [generator.expovariate(sum(site.odds)) for site in sites]
    for place in sorted(range(len(sites)), key=waits.__getitem__):
        if len(taken) == size:
            break
        site = sites[place]
        # Each word was scored beside its old neighbour, so only one of the two may change.
        gaps = [(sites[place - 1].end, site.start)] if place - 1 in taken else []
        gaps += [(site.end, sites[place + 1].start)] if place + 1 in taken else []
        if not any(passage.text[start:end].isspace() for start, end in gaps):
            taken.add(place)
            edits += generator.choices(site.options, site.odds)[0]
    return tuple(sorted(edits))
