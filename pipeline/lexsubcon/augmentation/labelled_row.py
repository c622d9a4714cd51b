"""One row of a labelled table: its texts as passages, and its cells with a variant in place."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from typing import Any

from lexsubcon.augmentation import token_labels
from lexsubcon.augmentation.drawing import Draw
from lexsubcon.augmentation.offsets import Offsets, Texts, Verdict, find_offsets
from lexsubcon.augmentation.passages import Edit, Passage, apply, from_text, from_tokens, tagged
from lexsubcon.augmentation.span_cells import Move, realign, role_of
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.user_tables.cells import nested
from lexsubcon.io.user_tables.row import Row, canonical
from lexsubcon.io.user_tables.writing import Guarded, as_json

TOKEN_COLUMNS = ("tokens", "words")
WORD = re.compile(r"\w+")
# Offsets under such a name stay right, by any tokenizer, if one word only ever replaces one.
TOKEN_OFFSET = re.compile(r"(?:tok|word)[a-z_]{0,3}(?:start|end)|(?:start|end)_?(?:tok|word)", re.I)
OFFSET_ADVICE = (
    "may hold offsets that variants would shift, but they don't plainly mark words of one text: "
    "name the spans' columns with --spans, or give --spans '' for none"
)
TAG_ADVICE = (
    "may hold a tag for each token, but it does not fit the tokens, or no tag is known to mean no "
    "label: name it with --tags and that tag with --outside, or give --tags '' for none"
)


@dataclass(frozen=True)
class Scheme:
    """Where a table has its texts and its labels, as far as their names or the user say."""

    columns: Sequence[str]
    spans: Sequence[str]
    spanned: str  # the column in which `spans` count
    tags: str
    outside: str | None
    outside_by_column: Mapping[str, str]
    seeks_spans: bool
    seeks_tags: bool
    nests_as_text: bool  # whether a cell that spelt a list stays a text
    # The findings, by place and advice, that most of the table's rows contradict.
    ignored: frozenset[tuple[str, str]] = frozenset()
    confirmed: frozenset[tuple[str, str]] = frozenset()  # and those that they bear out


class LabelledRow:
    def __init__(self, row: Row, scheme: Scheme) -> None:
        if row.problem:
            raise LexSubConError(row.problem)
        self._row, self._scheme = row, scheme
        self._keys = [self._key(column) for column in scheme.columns]
        if all(row.cells.get(key) is None for key in self._keys):
            raise LexSubConError(f"the row has no {' or '.join(scheme.columns)}")
        # What the labels of unknown names are, by place, and what to say if that is unclear.
        self.findings: list[tuple[str, Verdict, str]] = []
        declared = {*self._keys, *map(self._key, [*scheme.spans, scheme.tags])}
        self._cells = {k: deepcopy(nested(c)) for k, c in row.cells.items() if k not in declared}
        self._passages = {key: self._declared(key) for key in self._keys}
        if scheme.spans and (spanned := self._key(scheme.spanned)) not in self._passages:
            self._passages[spanned] = self._declared(spanned)
        self._offsets = self._find_offsets() if scheme.seeks_spans else []
        self._copies = self._find_tokens() if scheme.seeks_spans else []
        for place, values in token_labels.flat_lists(self._cells) if scheme.seeks_tags else ():
            self._find_tags(place, values)
        self._tag(scheme.tags)
        if scheme.seeks_spans and TOKEN_OFFSET.search(repr(row.cells)):
            for key, passage in self._passages.items():
                self._tokenise(key, [word.span() for word in WORD.finditer(passage.text)])

    def passages(self) -> list[Passage]:
        for place, verdict, advice in self.findings:
            if verdict is Verdict.DOUBTFUL:
                raise LexSubConError(f"the column {place} {advice}")
        return [self._passages[key] for key in self._keys]

    def variant(self, draw: Draw, guard: bool) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The row's cells with this variant in place, and its changes."""
        cells, changes = dict(self._row.cells), []
        found, offsets, copies = deepcopy((self._cells, self._offsets, self._copies))
        edited = dict(zip(self._keys, draw, strict=True))
        labels = {}
        for key, passage in self._passages.items():
            # A spreadsheet's apostrophe goes in here, so that the offsets count it.
            is_formula = for_spreadsheet(passage.text) != passage.text
            lead = [Edit(0, 0, "'")] if guard and is_formula and not passage.counts_tokens else []
            if not (edits := [*lead, *edited.get(key, ())]):
                continue
            spans = [*passage.labelled, *(each.span for each in offsets if each.column == key)]
            variant = apply(replace(passage, labelled=spans), edits)
            move = dict(zip(spans, variant.spans, strict=True)).__getitem__
            if passage.counts_tokens and isinstance(nested(cells[key]), list):
                labels[key] = variant.tokens
            else:
                cells[key] = Guarded(variant.text) if lead else variant.text
            changes += [{"column": key, **asdict(each)} for each in variant.changes[len(lead) :]]
            if key == self._key(self._scheme.spanned) and self._scheme.spans:
                labels |= self._realigned(passage.text, move)
            for each in (each for each in offsets if each.column == key):
                start, end = move(each.span)
                new = ((each.start, start), (each.end, end), (each.quote, variant.text[start:end]))
                for place, value in new:
                    if place:
                        place.set(value)
            for tokens in (tokens for column, tokens in copies if column == key):
                tokens[:] = variant.tokens or ()
        labels |= {key: cell for key, cell in found.items() if cell != self._cells[key]}
        for key, cell in labels.items():
            as_text = self._scheme.nests_as_text and isinstance(cells[key], str)
            cells[key] = as_json(cell) if as_text and not isinstance(cell, str) else cell
        return cells, changes

    def _key(self, column: str) -> str:
        return next((name for name in self._row.cells if canonical(name) == column), column)

    def _declared(self, key: str) -> Passage:
        """The column's text, with the spans that the scheme names."""
        cell, scheme = self._row.cells.get(key), self._scheme
        listed = nested(cell)
        is_list = isinstance(listed, list) and all(isinstance(each, str) for each in listed)
        if is_list or isinstance(cell, list) or canonical(key) in TOKEN_COLUMNS:
            passage = from_tokens(_listed(cell, "tokens"), None)
        else:
            passage = from_text("" if cell is None else cell)
        spans: list[Span] = []

        def note(span: Span) -> Span:
            spans.append(span)
            return span

        if key == self._key(scheme.spanned) and scheme.spans:
            self._realigned(passage.text, note)
        return replace(passage, labelled=spans)

    def _realigned(self, text: str, move: Move) -> dict[str, Any]:
        row, names = self._row, self._scheme.spans
        cells = {self._key(name): nested(row.get(name)) for name in names}
        if len(cells) == 1:
            moved = {key: realign(cell, text, move) for key, cell in cells.items()}
        else:
            roles = [role_of(key)[0] for key in cells]
            roles = roles if all(roles) else ["start", "end", "text"][: len(cells)]
            keys = dict(zip(roles, cells, strict=False))
            record = {r: row.cells.get(k) if r == "text" else cells[k] for r, k in keys.items()}
            moved = {keys[role]: cell for role, cell in realign(record, text, move).items()}
        return {key: cell for key, cell in moved.items() if cell not in (None, [])}

    def _note(self, place: str, verdict: Verdict, advice: str) -> bool:
        """Whether the finding stands."""
        if (place, advice) in self._scheme.ignored:
            return False
        if verdict is Verdict.NO and (place, advice) in self._scheme.confirmed:
            verdict = Verdict.DOUBTFUL
        if verdict is not Verdict.EITHER:
            self.findings.append((place, verdict, advice))
        return verdict in (Verdict.SURE, Verdict.EITHER)

    def _label(self, key: str, spans: Sequence[Span]) -> None:
        passage = self._passages[key]
        self._passages[key] = replace(passage, labelled=[*passage.labelled, *spans])

    def _tokenise(self, key: str, spans: Sequence[Span]) -> None:
        """From now on, a token of this text is only ever replaced by one token."""
        if self._passages[key].tokens is None:
            self._passages[key] = replace(self._passages[key], tokens=spans)

    def _find_offsets(self) -> list[Offsets]:
        varied = {key: passage.text for key, passage in self._passages.items()}
        others = {key: cell for key, cell in self._cells.items() if isinstance(cell, str)}
        by_place = defaultdict(list)
        for each in find_offsets(self._cells, Texts(varied, others)):
            if self._note(each.place, each.verdict, OFFSET_ADVICE) and each.column:
                by_place[each.place, each.column].append(each)
        for (_, key), found in by_place.items():
            text, spans = varied[key], [each.span for each in found]
            if token_labels.token_spans(text, [text[a:b] for a, b in spans]) == spans:
                self._tokenise(key, spans)  # they are the tokens, and only some have a label
                spans = [e.span for e in found if any(map(token_labels.ENTITY_TAG.match, e.words))]
            self._label(key, spans)
        return [each for found in by_place.values() for each in found]

    def _find_tokens(self) -> list[tuple[str, list[Any]]]:
        """The lists that repeat a text as its tokens, and so must change with it."""
        copies = []
        for _, values in token_labels.flat_lists(self._cells):
            for key in self._keys:
                if spans := token_labels.token_spans(self._passages[key].text, values):
                    self._tokenise(key, spans)
                    copies += [(key, values)] * (list(self._passages[key].tokens or ()) == spans)
        return copies

    def _tokens(self, key: str) -> Sequence[Span]:
        passage = self._passages[key]
        return (
            passage.tokens
            or token_labels.token_spans(passage.text, passage.text.split())
            or ([(0, len(passage.text))] if passage.text.strip() else [])
        )

    def _find_tags(self, place: str, values: list[Any]) -> None:
        fitting = [key for key in self._keys if len(self._tokens(key)) == len(values)]
        outside: str | None = "O"
        if not token_labels.is_bio(values):
            if not token_labels.is_numbered(values):
                return
            column = place.partition(".")[0]
            outside = self._scheme.outside or self._scheme.outside_by_column.get(column)
            if not fitting or (outside is None and len(values) < 2):
                self._note(place, Verdict.NO, TAG_ADVICE)
                return
        sure = bool(fitting) and outside is not None
        if self._note(place, Verdict.SURE if sure else Verdict.DOUBTFUL, TAG_ADVICE):
            for key in fitting:
                self._tokenise(key, self._tokens(key))
                self._label(key, tagged(self._tokens(key), values, outside))

    def _tag(self, column: str) -> None:
        """With the tags that the scheme names, the first text's changes count tokens."""
        if column:
            key, scheme = self._keys[0], self._scheme
            outside = scheme.outside or scheme.outside_by_column.get(self._key(column))
            tags, tokens = _listed(self._row.get(column), "tags"), self._tokens(key)
            self._passages[key] = replace(self._passages[key], tokens=tokens, counts_tokens=True)
            self._label(key, tagged(tokens, tags, outside))


def _listed(cell: Any, what: str) -> list[Any]:
    cell = nested(cell)
    if cell is not None and not isinstance(cell, list | str):
        raise LexSubConError(f"the {what} must be a list, or a text with spaces between them")
    if isinstance(cell, str) and cell.startswith(("['", '["')) and cell.endswith("]"):
        raise LexSubConError(f"the list of {what} can't be read: is it cut short with ...?")
    return cell.split() if isinstance(cell, str) else cell or []
