"""A user's labelled table. Its labels are found once, by their shape."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lexsubcon.augmentation.labelled_row import TOKEN_COLUMNS, LabelledRow, Scheme
from lexsubcon.augmentation.passages import Passage
from lexsubcon.augmentation.survey import Finding, UnclearLabelError, survey
from lexsubcon.augmentation.token_labels import outside_tags
from lexsubcon.config.sections import Layout
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.problems import Problems
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import Row, canonical

# Beside one of these, other tags such as chunk_tags just pass through.
TAG_COLUMNS = ("ner_tags", "tags")
NOT_PLAIN_TEXT = {
    "a token and its tag, as in CoNLL: name the file .conll": re.compile(
        r"\S+(?:\s+\S+){0,3}\s+(?:O|[BIES]-\S+)\s*"
    ),
    "cells with a tab between them: name the file .tsv, and add a header with a column text": (
        re.compile(r"\s*[^\t]+\t\s*\S.*")
    ),
}


class LabelledTable:
    def __init__(self, file: Path | UserFile, layout: Layout, streaming: bool = False) -> None:
        columns = list(dict.fromkeys(map(canonical, layout.columns)))
        spans = [canonical(name) for name in (layout.spans or "").split(",") if name.strip()]
        tags = layout.tags and canonical(layout.tags)
        self.source = open_rows(file, [*columns, *spans, *filter(None, [tags])], streaming)
        if tags is None:
            present = set(map(canonical, self.source.schema.names))
            usual = TAG_COLUMNS if columns[0] in TOKEN_COLUMNS else TAG_COLUMNS[:1]
            tags = next((name for name in usual if name in present), None)
        self._scheme = Scheme(
            columns,
            None if layout.spans is None else spans,
            layout.offsets,
            tags,
            layout.outside,
            outside_by_column=outside_tags(self.source.schema),
            nests_as_text=self.source.file.format in ("jsonl", "json"),
        )
        if self.source.count is not None:
            self._settle()

    def read(self, row: Row) -> LabelledRow:
        """Raises an error if the row can't be varied safely."""
        if self._scheme.ways is not None:
            return LabelledRow(row, self._scheme)
        # A stream's later rows are not known yet, so each is judged alone.
        if cause := self._not_plain_text(row):
            raise LexSubConError(f"the line has {cause}")
        return LabelledRow(row, self._surveyed(LabelledRow(row, self._scheme).findings))

    def passages(self, row: Row, problems: Problems | None = None) -> list[Passage]:
        """A bad row has none, and so gets no variants."""
        try:
            return self.read(row).passages()
        except LexSubConError as error:
            if problems is not None:
                problems.add(row.place, error)
            return []

    def usable_rows(self) -> Iterator[list[Passage]]:
        return map(self.passages, self.source.rows())

    def problems(self) -> Problems:
        problems = Problems()
        for row in self.source.rows():
            self.passages(row, problems)
        return problems

    def _settle(self) -> None:
        causes = Counter[str | None]()

        def findings() -> Iterator[Finding]:
            for row in self.source.rows():
                causes[self._not_plain_text(row)] += 1
                with suppress(LexSubConError):  # it is reported as a bad row
                    yield from LabelledRow(row, self._scheme).findings

        try:
            self._scheme = self._surveyed(findings())
        except UnclearLabelError as error:
            raise LexSubConError(f"{self.source.file}: {error}") from None
        if cause := causes.most_common(1)[0][0]:
            raise LexSubConError(f"{self.source.file}: its lines have {cause}")

    def _surveyed(self, findings: Iterable[Finding]) -> Scheme:
        scheme = self._scheme
        return replace(scheme, ways=survey(findings, scheme.columns, bool(scheme.spans)))

    def _not_plain_text(self, row: Row) -> str | None:
        forms: Iterable[str] = NOT_PLAIN_TEXT if self.source.file.format == "txt" else ()
        return next((c for c in forms if NOT_PLAIN_TEXT[c].fullmatch(row.cells["text"])), None)
