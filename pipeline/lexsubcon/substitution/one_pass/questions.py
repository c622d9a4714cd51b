"""What the encoder reads: a target's sentence, and after it one mask for each target in it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lexsubcon.core.instances import Span
from lexsubcon.models.sequences import TokenSequence

# A full stop after a short word with a capital, as in `Mr. Grant`, ends no sentence.
SENTENCE_END = re.compile(
    r"(?:[!?]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.)"
    r"""["'\u201d\u2019)\]*_]{0,4}\s++(?=["'\u201c\u2018(\[*_]{0,4}[A-Z])|\n[^\S\n]*+\n\s*+"""
)
SPACES = re.compile(r"\s+")
# In characters. A longer sentence is read in stretches, each with a margin on both sides.
STRETCH, MARGIN = 400, 100
MOST_TOKENS = 320  # only a text with hardly any spaces has more


class Question(NamedTuple):
    sequence: TokenSequence
    pieces: list[list[int]]  # for each target, its places among the wanted states

    def states(self, wanted: Any) -> list[tuple[Any, Any]]:
        """For each target, its mask's state and its own, from an array or a tensor."""
        masks = wanted[len(wanted) - len(self.pieces) :]
        return [(mask, wanted[own].mean(0)) for mask, own in zip(masks, self.pieces, strict=True)]


def passage_around(text: str, start: int, end: int) -> Span:
    """It depends on the text and this target alone, so that no answer depends on another."""
    edges = _sentence_edges(text)
    first, last = edges[bisect_right(edges, start) - 1], edges[bisect_right(edges, end - 1)]
    if last - first <= STRETCH + MARGIN:
        return first, last
    stretch = start - (start - first) % STRETCH
    left, right = max(first, stretch - MARGIN), min(last, stretch + STRETCH + MARGIN)
    if left > first and (space := text.find(" ", left, stretch)) >= 0:
        left = space + 1
    if right < last and (space := text.rfind(" ", stretch + STRETCH, right)) >= 0:
        right = space
    return left, max(right, end)


@lru_cache(maxsize=8)  # for one text's many targets
def _sentence_edges(text: str) -> list[int]:
    return sorted({0, *(each.end() for each in SENTENCE_END.finditer(text)), len(text)})


def ask(tokenizer: Any, passage: str, spans: Sequence[Span]) -> Question:
    """A mask takes its target's position. It sees only the passage, which sees no mask.

    Half of a mask's attention heads don't see the target, so it knows both the word and the gap.
    """
    encoded = tokenizer(
        [f" {_squeezed(passage).rstrip()}"],
        add_special_tokens=False,
        return_offsets_mapping=True,
        verbose=False,
    )
    ids, offsets = encoded["input_ids"][0], np.reshape(encoded["offset_mapping"][0], (-1, 2))
    kept = _kept_tokens(offsets)
    ids = [tokenizer.cls_token_id, *(ids[place] for place in kept), tokenizer.sep_token_id]
    length, starts = len(ids), offsets[kept, 0]
    visible = np.eye(length + len(spans), dtype=np.bool_)
    visible[:, :length] = True
    veiled, places = np.zeros_like(visible), []
    for mask, span in enumerate(spans, start=length):
        start, end = (len(_squeezed(passage[:edge])) + 1 for edge in span)
        last = max(1, int(np.searchsorted(starts, end)))
        first = min(last - 1, int(np.searchsorted(offsets[kept, 1], start, "right")))
        places.append(range(first + 1, last + 1))
        veiled[mask, places[-1]] = True
    wanted = sorted({place for own in places for place in own})
    sequence = TokenSequence(
        [*ids, *[tokenizer.mask_token_id] * len(spans)],
        [*wanted, *range(length, length + len(spans))],
        [*range(length), *(own[0] for own in places)],
        visible=visible,
        veiled=veiled,
    )
    return Question(sequence, [[wanted.index(place) for place in own] for own in places])


def _squeezed(text: str) -> str:
    """A wrapped line reads like any other."""
    return SPACES.sub(" ", text.lstrip())


def _kept_tokens(offsets: Any) -> Any:
    """Of too many, those go that continue a word longest, such as the bytes of a row of emoji."""
    places = np.arange(len(offsets))
    if len(places) <= MOST_TOKENS:
        return places
    opens_word = np.append(True, offsets[1:, 0] > offsets[:-1, 1])
    depth = places - np.maximum.accumulate(np.where(opens_word, places, 0))
    return np.sort(np.argsort(depth, kind="stable")[:MOST_TOKENS])
