"""A user's labelled table: its rows as passages, and their variants as rows again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lexsubcon.augmentation.drawing import Draw
from lexsubcon.augmentation.passages import Edit, Passage, apply, from_text, from_tokens
from lexsubcon.augmentation.span_cells import ROLES, Move, nested, realign, snake_case
from lexsubcon.config.sections import Layout
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.io.escaping import for_spreadsheet
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import Row, canonical

# Labels under these names are found unasked, or a forgotten option would break them silently.
SPAN_COLUMNS = ("spans", "entities", "answers")
FLAT_ANSWER = ("answer_start", "answer_end", "answer_text", "answer")
OFFSET_NAME = re.compile(r"(?:\A|_)(?:start|offsets?|spans?)\Z")
TOKEN_COLUMNS = ("tokens", "words")
TAG_COLUMNS = ("ner_tags", "tags")


class LabelledTable:
    def __init__(self, path: Path, layout: Layout) -> None:
        self._columns = list(dict.fromkeys(map(canonical, layout.columns)))
        named = [*(layout.spans or "").split(","), layout.tags or ""]
        self.source = open_rows(path, [*self._columns, *filter(None, map(canonical, named))])
        present = {snake_case(name): canonical(name) for name in self.source.schema.names}
        self._spans = _span_columns(path, layout.spans, present)
        is_answer = "context" in present and any(n.startswith("answer") for n in self._spans)
        self._spanned = "context" if is_answer else self._columns[0]
        usual = TAG_COLUMNS if self._columns[0] in TOKEN_COLUMNS else TAG_COLUMNS[:1]
        found = next((present[name] for name in usual if name in present), "")
        self._tags = found if layout.tags is None else canonical(layout.tags)
        self._outside = layout.outside

    def passages(self, row: Row) -> list[Passage]:
        if row.problem:
            raise LexSubConError(row.problem)
        if self._spans and self._spanned not in self._columns:
            self._passage(row, self._spanned)  # checks the spans
        return [self._passage(row, column) for column in self._columns]

    def usable_rows(self) -> Iterator[list[Passage]]:
        """A bad row has no passages, and so gets no variants."""
        for row in self.source.rows():
            try:
                yield self.passages(row)
            except LexSubConError:
                yield []

    def problems(self) -> Iterator[str]:
        for row in self.source.rows():
            try:
                self.passages(row)
            except LexSubConError as error:
                yield f"{self.source.path}, {row.place}: {error}"

    def variant(
        self, row: Row, passages: Sequence[Passage], draw: Draw, sheet: bool
    ) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The row's cells with this variant in place, and its changes."""
        cells, changes = dict(row.cells), []
        work = dict(zip(self._columns, zip(passages, draw, strict=True), strict=True))
        if self._spans and self._spanned not in work:
            work[self._spanned] = (self._passage(row, self._spanned), ())
        for column, (passage, edits) in work.items():
            # A spreadsheet's apostrophe goes in here, so that the offsets count it.
            is_formula = for_spreadsheet(passage.text) != passage.text
            guard = [Edit(0, 0, "'")] if sheet and is_formula and passage.tokens is None else []
            if not (guard or edits):
                continue
            key = _key(row, column)
            variant = apply(passage, [*guard, *edits])
            is_list = variant.tokens is not None and isinstance(nested(cells[key]), list)
            cells[key] = variant.tokens if is_list else variant.text
            changes += [{"column": key, **asdict(each)} for each in variant.changes[len(guard) :]]
            if column == self._spanned and self._spans:
                moves = dict(zip(passage.labelled, variant.spans, strict=True))
                cells |= self._realigned(row, passage.text, moves.__getitem__)
        return cells, changes

    def _passage(self, row: Row, column: str) -> Passage:
        cell = row.cells.get(_key(row, column))
        tagged = bool(self._tags) and column == self._columns[0]
        if tagged or column in TOKEN_COLUMNS or isinstance(cell, list):
            tags = _listed(row.get(self._tags), "tags") if tagged else None
            passage = from_tokens(_listed(cell, "tokens"), tags, self._outside)
        else:
            passage = from_text("" if cell is None else cell)
        spans: list[Span] = []

        def note(span: Span) -> Span:
            spans.append(span)
            return span

        if column == self._spanned and self._spans:
            self._realigned(row, passage.text, note)
        return Passage(passage.text, [*passage.labelled, *spans], passage.tokens)

    def _realigned(self, row: Row, text: str, move: Move) -> dict[str, Any]:
        cells = {_key(row, name): nested(row.get(name)) for name in self._spans}
        if len(cells) > 1:
            texts = {
                key: row.cells.get(key) for key in cells if ROLES.get(snake_case(key)) == "text"
            }
            moved: dict[str, Any] = realign(cells | texts, text, move)
        else:
            moved = {key: realign(cell, text, move) for key, cell in cells.items()}
        return {key: cell for key, cell in moved.items() if cell not in (None, [])}


def _span_columns(path: Path, named: str | None, present: Mapping[str, str]) -> list[str]:
    if named is not None:
        names = [name for name in named.split(",") if name.strip()]
        if len(names) > 1 and not set(map(snake_case, names)) <= ROLES.keys():
            raise LexSubConError(
                f"a span over several columns needs names among {', '.join(ROLES)}"
            )
        return list(map(canonical, names))
    flat = [present[name] for name in FLAT_ANSWER if name in present and FLAT_ANSWER[0] in present]
    found = flat if len(flat) > 1 else [present[n] for n in SPAN_COLUMNS if n in present][:1]
    for name, column in present.items():
        if column not in found and (name in SPAN_COLUMNS or OFFSET_NAME.search(name)):
            raise LexSubConError(
                f"{path}: the column {column} may hold offsets, which variants would shift: "
                "name the spans' columns with --spans, or give --spans '' for none"
            )
    return found


def _key(row: Row, column: str) -> str:
    return next((name for name in row.cells if canonical(name) == column), column)


def _listed(cell: Any, what: str) -> list[Any]:
    cell = nested(cell)
    if cell is not None and not isinstance(cell, list | str):
        raise LexSubConError(f"the {what} must be a list, or a text with spaces between them")
    return cell.split() if isinstance(cell, str) else cell or []
