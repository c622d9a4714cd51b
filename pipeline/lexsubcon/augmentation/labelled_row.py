"""One row of a labelled table: its texts as passages, and its cells with a variant in place."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

from lexsubcon.augmentation import passages, token_labels
from lexsubcon.augmentation.counting import Reading, Ruler
from lexsubcon.augmentation.drawing import Draw
from lexsubcon.augmentation.offsets import SPANS, Field, Offsets, find_offsets, unread_offsets
from lexsubcon.augmentation.passages import Edit, Passage, apply, from_text, from_tokens, tagged
from lexsubcon.augmentation.survey import Finding, Place, UnclearLabelError, Way
from lexsubcon.config.sections import OFFSET_UNITS
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.user_tables.cells import nested
from lexsubcon.io.user_tables.row import Row, as_whole, canonical
from lexsubcon.io.user_tables.writing import Guarded, as_json

TOKEN_COLUMNS = ("tokens", "words")
# Two plain columns of numbers this small, like an id and a class, often mark a word by chance.
SMALL = 10
FITS = {Way(): Reading((0, 0))}


@dataclass(frozen=True)
class Scheme:
    """Where a table has its texts and its labels. None means that they are to be found."""

    columns: list[str]
    spans: Sequence[str] | None
    unit: str | None
    tags: str | None
    outside: str | None
    outside_by_column: Mapping[str, str]
    nests_as_text: bool  # whether a cell that spelt a list stays a text
    ways: Mapping[Place, tuple[Way, bool]] | None = None  # what the survey made of the findings


class LabelledRow:
    """Until the scheme has its `ways`, a row only gathers `findings`."""

    def __init__(self, row: Row, scheme: Scheme) -> None:
        if row.problem:
            raise LexSubConError(row.problem)
        self._row, self._scheme = row, scheme
        self._keys = [self._key(column) for column in scheme.columns]
        if all(row.cells.get(key) is None for key in self._keys):
            raise LexSubConError(f"the row has no {' or '.join(scheme.columns)}")
        self.findings: list[Finding] = []
        declared = {*self._keys, scheme.tags and self._key(scheme.tags)}
        self._cells = {k: deepcopy(nested(c)) for k, c in row.cells.items() if k not in declared}
        self._passages = {key: _passage(key, row.cells.get(key)) for key in self._keys}
        self._labels: dict[str, list[Span]] = defaultdict(list)
        self._copies: list[tuple[str, list[Field]]] = []  # lists that repeat a text as its tokens
        self._moving: list[tuple[str, Sequence[Field], Span]] = []
        self._others: list[str] = []
        lists = list(token_labels.flat_lists(self._cells))
        for place, fields in lists:
            self._find_copy(place, fields)
        self._tag()
        for place, fields in lists if scheme.tags is None else ():
            values = [field.value for field in fields]
            is_list = values[1:] or isinstance(fields[0].holder, list)
            if is_list or (values := str(values[0]).split())[1:]:
                self._find_tags(place, values)
        self._find_offsets()

    def passages(self) -> list[Passage]:
        texts = {key: self._passages[key].text for key in self._keys}
        return [
            replace(self._passages[key], labelled=self._labels[key], others=others)
            for key in self._keys
            for others in [[*self._others, *(text for k, text in texts.items() if k != key)]]
        ]

    def variant(self, draw: Draw, guard: bool) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The row's cells with this variant in place, and its changes. () is the original."""
        cells, changes = dict(self._row.cells), []
        found, moving, copies = deepcopy((self._cells, self._moving, self._copies))
        edited = dict(zip(self._keys, draw, strict=False))
        labels = {}
        for key, passage in self._passages.items():
            # A spreadsheet's apostrophe goes in here, so that the offsets count it.
            is_formula = for_spreadsheet(passage.text) != passage.text
            lead = [Edit(0, 0, "'")] if guard and is_formula and not passage.counts_tokens else []
            if not (edits := [*lead, *edited.get(key, ())]):
                continue
            own = [(fields, span) for column, fields, span in moving if column == key]
            variant = apply(replace(passage, labelled=[span for _, span in own]), edits)
            if passage.counts_tokens and isinstance(nested(cells[key]), list):
                labels[key] = variant.tokens
            else:
                cells[key] = Guarded(variant.text) if lead else variant.text
            changes += [{"column": key, **asdict(each)} for each in variant.changes[len(lead) :]]
            # An edit is as many UTF-16 units as characters, so both shift alike.
            updates = [
                (field, as_whole(field.value) + after - before)
                for (fields, old), new in zip(own, variant.spans, strict=True)
                for field, before, after in zip(fields, old, new, strict=False)
                if after != before
            ]
            for fields in (fields for column, fields in copies if column == key):
                updates += zip(fields, variant.tokens or (), strict=True)
            for field, value in updates:
                field.set(value)
        labels |= {key: cell for key, cell in found.items() if cell != self._cells[key]}
        for key, cell in labels.items():
            as_text = self._scheme.nests_as_text and isinstance(cells[key], str)
            cells[key] = as_json(cell) if as_text and not isinstance(cell, str) else cell
        return cells, changes

    def _key(self, column: str) -> str:
        return next((name for name in self._row.cells if canonical(name) == column), column)

    def _judged(self, finding: Finding) -> Way | None:
        """The way to read it, if it is a label."""
        self.findings.append(finding)
        way, must_fit = (self._scheme.ways or {}).get(finding.place, (None, False))
        if must_fit and way not in finding.readings:
            raise UnclearLabelError(finding.place)
        return way if way in finding.readings else None

    def _tokens(self, key: str) -> Sequence[Span]:
        return Ruler(self._passages[key].text, self._passages[key].tokens).tokens

    def _tokenise(self, key: str, spans: Sequence[Span]) -> bool:
        """From now on, one token only ever replaces one. False if it has other tokens already."""
        if self._passages[key].tokens is None:
            self._passages[key] = replace(self._passages[key], tokens=spans)
        return self._passages[key].tokens == spans

    def _find_copy(self, place: str, fields: list[Field]) -> None:
        """A list that repeats a text changes with it. All else is another text, or a quote."""
        values = [field.value for field in fields]
        fitting = {k: token_labels.token_spans(p.text, values) for k, p in self._passages.items()}
        key, spans = next(((k, s) for k, s in fitting.items() if s), ("", []))
        is_copy = self._judged(Finding(Place(place, "copy"), FITS if spans else {}))
        if spans[1:] and (is_copy or self._scheme.ways is None) and self._tokenise(key, spans):
            self._copies.append((key, fields))
        elif spans[1:] or not is_copy:
            self._others += [each for each in values if isinstance(each, str)]

    def _tag(self) -> None:
        """With the tags that the scheme names, the first text's changes count tokens."""
        if column := self._scheme.tags:
            key, tokens, scheme = self._keys[0], self._tokens(self._keys[0]), self._scheme
            outside = scheme.outside or scheme.outside_by_column.get(self._key(column))
            self._labels[key] += tagged(tokens, _listed(self._row.get(column), "tags"), outside)
            self._passages[key] = replace(self._passages[key], tokens=tokens, counts_tokens=True)

    def _find_tags(self, place: str, values: list[Any]) -> None:
        scheme = self._scheme
        if not ((is_bio := token_labels.is_bio(values)) or token_labels.is_numbered(values)):
            return
        outside = scheme.outside or scheme.outside_by_column.get(place.partition(".")[0])
        outside = "O" if is_bio else outside
        fitting = [key for key in self._keys if len(self._tokens(key)) == len(values)]
        readings = FITS if fitting and (outside or values[1:]) else {}
        finding = Finding(Place(place, "tags"), readings, bool(outside), is_bio)
        for key in fitting if self._judged(finding) or (is_bio and scheme.ways is None) else ():
            self._tokenise(key, self._tokens(key))
            self._labels[key] += tagged(self._tokens(key), values, outside)

    def _find_offsets(self) -> None:
        named, unit = self._scheme.spans, self._scheme.unit
        named = named and list(map(self._key, named))
        for place in unread_offsets(self._cells, named):
            self._judged(Finding(Place(place, "offsets"), {}, is_suspect=True))
        rulers = {canonical(k): Ruler(p.text, p.tokens) for k, p in self._passages.items()}
        varied = [ruler.text for ruler in rulers.values()]
        for key, cell in self._cells.items():  # they may count in a text that is not varied
            if isinstance(cell, str) and " " in cell and cell not in varied:
                rulers[canonical(key)] = Ruler(cell, None)
        ways = list(map(Way._make, product(rulers, [unit] if unit else OFFSET_UNITS)))
        found = {}
        for each in find_offsets(self._cells, named):
            read = {w: r for w in ways if (r := rulers[w.column].read(each, w.unit, bool(unit)))}
            found[each] = {way: reading for way, reading in read.items() if reading.quote} or read
        sure = {
            each
            for each, readings in found.items()
            if each.declared or (each.fields[1:] and any(r.quote for r in readings.values()))
        }
        taken = {field.slot for each in sure for field in each.fields}
        copied = {field.slot for _, fields in self._copies for field in fields}
        longest = max((ruler.text for ruler in rulers.values()), key=len)
        for each, readings in found.items():
            if each.repeats:
                for key in self._keys:
                    words = re.finditer(r"\w+", self._passages[key].text)
                    self._tokenise(key, [word.span() for word in words])
            elif each in sure or taken.isdisjoint(field.slot for field in each.fields):
                is_suspect = each.declared and (bool(named) or each.numbers[0] < len(longest))
                if SPANS.match(each.place) and each.declared and each.fields[1:] and not readings:
                    passages.checked_span(each.numbers, longest)  # says more than the advice
                finding = Finding(Place(each.place, "offsets"), readings, each in sure, is_suspect)
                self._take(each, finding, copied)

    def _take(self, offsets: Offsets, finding: Finding, copied: set[tuple[int, Any]]) -> None:
        is_blank = offsets.numbers == [0, 0] and not any(r.quote for r in finding.readings.values())
        is_loose = not finding.is_sure and offsets.fields[0].holder is self._cells
        # Whatever these are, they stay right if the text's start is left alone.
        slight = {
            way: end
            for way, ((start, end), *_) in finding.readings.items()
            if is_blank or (is_loose and way.unit != "tokens" and (not start or end <= SMALL))
        }
        for way, end in slight.items():
            self._labels[self._key(way.column)].append((0, end))
        readings = {way: each for way, each in finding.readings.items() if way not in slight}
        if is_blank or (slight and not readings):
            return
        if chosen := self._judged(finding._replace(readings=readings)):
            key, (span, quote, _) = self._key(chosen.column), readings[chosen]
            self._passages.setdefault(key, Passage(self._row.cells[key]))
            if chosen.unit == "tokens":
                self._tokenise(key, self._tokens(key))
            else:
                self._moving.append((key, offsets.fields, span))
            if not (quote and quote.slot in copied):  # a token's own offsets label nothing
                self._labels[key].append(span)


def _passage(key: str, cell: Any) -> Passage:
    listed = nested(cell)
    is_list = isinstance(listed, list) and all(isinstance(each, str) for each in listed)
    if is_list or isinstance(cell, list) or canonical(key) in TOKEN_COLUMNS:
        return from_tokens(_listed(cell, "tokens"), None)
    return from_text("" if cell is None else cell)


def _listed(cell: Any, what: str) -> list[Any]:
    cell = nested(cell)
    if cell is not None and not isinstance(cell, list | str):
        raise LexSubConError(f"the {what} must be a list, or a text with spaces between them")
    if isinstance(cell, str) and cell.startswith(("['", '["')) and cell.endswith("]"):
        raise LexSubConError(f"the list of {what} can't be read: is it cut short with ...?")
    return cell.split() if isinstance(cell, str) else cell or []
