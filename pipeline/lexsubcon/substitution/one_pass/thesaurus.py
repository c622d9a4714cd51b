"""The training labels as links between entries, which an adapter is too small to memorise."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats

USES = ("given", "usually given", "given for", "given beside", "wrong")
TARGET, WRONG = 0, -1  # in place of a substitute's share

Links = tuple[NDArray[np.integer[Any]], int, Floats]  # entries, their kind, and their strengths


def index_items(
    stored: Mapping[str, NDArray[Any]], entries: NDArray[np.int32]
) -> dict[str, NDArray[Any]]:
    """`stored` has the `members` of every item as forms, with their `shares`, the target first."""
    starts = np.flatnonzero(stored["shares"] == TARGET)
    items = np.cumsum(stored["shares"] == TARGET) - 1
    members = entries[stored["members"], stored["parts"][items], 0]
    order = np.argsort(members, kind="stable")
    return {
        "starts": np.append(starts, len(members)),
        "items": items,
        "members": members,
        "shares": stored["shares"].astype(np.float32),
        "sorted_members": members[order],
        "order": order,
    }


def spread(starts: NDArray[Any], ends: NDArray[Any]) -> Any:
    """All the places in these ranges, one range after another."""
    sizes = ends - starts
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


class Thesaurus:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    def links(
        self, entries: NDArray[np.int32], left_out: Sequence[int] = ()
    ) -> tuple[list[Links], list[float]]:
        """One for each of USES, and how often the entries were a target and a substitute.

        A training item is `left_out` of its own links, or the model would only learn to copy them.
        """
        arrays = self._arrays
        edges = (np.searchsorted(arrays["sorted_members"], entries, s) for s in ("left", "right"))
        places = arrays["order"][spread(*edges)]
        places = places[~np.isin(arrays["items"][places], left_out)] if left_out else places
        items, roles = arrays["items"][places], arrays["shares"][places]
        counts = [float((roles == TARGET).sum()), float((roles > 0).sum())]
        starts, ends = arrays["starts"][items], arrays["starts"][items + 1]
        company = spread(starts, ends)
        others, own = np.unique(arrays["members"][company], return_inverse=True)
        sums = [
            np.bincount(own, each, len(others))
            for each in _weights(np.repeat(roles, ends - starts), arrays["shares"][company])
        ]
        given, given_for, beside, wrong = sums
        strengths = (
            given / (given + 0.5),
            np.sqrt(given / (counts[0] + 1)),
            given_for / (given_for + 1),
            np.sqrt(beside / (counts[1] + 1)),
            wrong / (wrong + given + 1),
        )
        found = [(others[e > 0], kind, e[e > 0]) for kind, e in enumerate(strengths)]
        return found, counts


def _weights(roles: Floats, shares: Floats) -> Iterator[Any]:
    """From the role of the entry in an item, and that of each member."""
    own, theirs = np.maximum(roles, 0), np.maximum(shares, 0)
    yield (roles == TARGET) * theirs
    yield own * (shares == TARGET)
    yield np.sqrt(own * theirs)
    yield (roles + shares == WRONG) & (roles * shares == TARGET)
