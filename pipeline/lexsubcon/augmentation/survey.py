"""One row's numbers may fit its text by chance, so each place is judged by all the rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lexsubcon.augmentation.counting import Reading
from lexsubcon.core.errors import LexSubConError

ADVICE = {
    "offsets": "may hold offsets, but they don't plainly mark whole words of one text in one way: "
    "say what they count with --offsets characters, utf16 or tokens, name their columns with "
    "--spans, or give --spans '' for none",
    "tags": "may hold a tag for each token, but it does not fit the tokens, or no tag is known to "
    "mean no label: name it with --tags and that tag with --outside, or give --tags '' for none",
}


class Place(NamedTuple):
    name: str
    kind: str  # offsets, tags, or a copy of a text


class UnclearLabelError(LexSubConError):
    def __init__(self, place: Place) -> None:
        super().__init__(f"the column {place.name} {ADVICE[place.kind]}")


class Way(NamedTuple):
    column: str = ""
    unit: str = ""


class Finding(NamedTuple):
    place: Place
    readings: Mapping[Way, Reading]  # the ways in which it fits its row, the likeliest first
    is_sure: bool = False  # it is a label if it fits
    is_suspect: bool = False  # it may be one even if it doesn't


@dataclass
class _Tally:
    found: int = 0
    sure: int = 0
    suspect: int = 0
    fits: Counter[Way] = field(default_factory=Counter)
    plain: Counter[Way] = field(default_factory=Counter)
    marked: Counter[Way] = field(default_factory=Counter)  # a checksum of what each way marks

    def most(self, count: int) -> bool:
        return 2 * count > self.found


def survey(
    findings: Iterable[Finding], varied: list[str], first_wins: bool
) -> dict[Place, tuple[Way, bool]]:
    """For each place that has labels, the way to read it, and whether every row must fit that.

    With `first_wins`, offsets that fit several texts equally well count in the first varied one.
    """
    tallies: dict[Place, _Tally] = defaultdict(_Tally)
    for place, readings, is_sure, is_suspect in findings:
        tally = tallies[place]
        tally.found += 1
        tally.sure += is_sure
        tally.suspect += is_suspect
        for way, reading in readings.items():
            tally.fits[way] += 1
            tally.plain[way] += reading.is_plain
            tally.marked[way] += hash(reading.span)
    labels = {
        place: tally
        for place, tally in tallies.items()
        if place.kind != "copy" and tally.most(max([tally.suspect, *tally.fits.values()]))
    }
    units = Counter[str]()  # a file has one way of counting
    for tally in (each for each in labels.values() if each.most(each.sure)):
        units.update({w.unit: n for w, n in reversed(tally.fits.most_common()) if w.unit})
    rivals = {unit for unit, count in units.items() if count < max(units.values())}
    ways = {p: _settle(p, tally, rivals, varied, first_wins) for p, tally in labels.items()}
    # A place that seldom repeats a whole text quotes it, as a span does that may be any length.
    copies = (p for p, t in tallies.items() if p.kind == "copy" and t.fits[Way()] >= 0.9 * t.found)
    return ways | dict.fromkeys(copies, (Way(), False))


def _settle(
    place: Place, tally: _Tally, rivals: set[str], varied: list[str], first_wins: bool
) -> tuple[Way, bool]:
    is_sure = tally.most(tally.sure)
    ranks = {
        way: (count, tally.plain[way], first_wins and way.column == varied[0])
        for way, count in tally.fits.items()
        if tally.most(count) and not (is_sure and way.unit in rivals)
    }
    best = [way for way, rank in ranks.items() if rank == max(ranks.values())]
    own = [way for way in best if way.column in (*varied, "")]
    if not best or (own and len({(way.column, tally.marked[way]) for way in best}) > 1):
        raise UnclearLabelError(place)
    # Numbers that count tokens never change, so it does no harm to take them for a label.
    if own and not is_sure and own[0].unit != "tokens":
        raise UnclearLabelError(place)
    return best[0], is_sure
