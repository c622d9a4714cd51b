"""A user's labelled table. Its labels are found once, by their names or by their shape."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lexsubcon.augmentation.labelled_row import TOKEN_COLUMNS, LabelledRow, Scheme
from lexsubcon.augmentation.offsets import Verdict
from lexsubcon.augmentation.passages import Passage
from lexsubcon.augmentation.span_cells import snake_case
from lexsubcon.augmentation.token_labels import outside_tags
from lexsubcon.config.sections import Layout
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.problems import Problems
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.io.user_tables.row import Row, canonical

# Labels under these names are trusted, even where they don't mark whole words.
SPAN_COLUMNS = ("spans", "entities", "answers")
FLAT_ANSWER = ("answer_start", "answer_end", "answer_text", "answer")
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
        named = [*(layout.spans or "").split(","), layout.tags or ""]
        self.source = open_rows(file, [*columns, *filter(None, map(canonical, named))], streaming)
        present = {snake_case(name): canonical(name) for name in self.source.schema.names}
        spans = _span_columns(layout.spans, present)
        is_answer = "context" in present and any(name.startswith("answer") for name in spans)
        usual = TAG_COLUMNS if columns[0] in TOKEN_COLUMNS else TAG_COLUMNS[:1]
        tags = next((present[name] for name in usual if name in present), "")
        self._scheme = Scheme(
            columns,
            spans,
            spanned="context" if is_answer else columns[0],
            tags=tags if layout.tags is None else canonical(layout.tags),
            outside=layout.outside,
            outside_by_column=outside_tags(self.source.schema),
            seeks_spans=layout.spans is None,
            seeks_tags=layout.tags is None and not tags,
            nests_as_text=self.source.file.format in ("jsonl", "json"),
        )
        self._judges_alone = self.source.count is None  # a stream's later rows are not known yet
        if not self._judges_alone:
            self._survey()

    def read(self, row: Row) -> LabelledRow:
        """Raises an error if the row can't be varied safely."""
        if self._judges_alone and (cause := self._not_plain_text(row)):
            raise LexSubConError(f"the line has {cause}")
        labelled = LabelledRow(row, self._scheme)
        labelled.passages()
        return labelled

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

    def _survey(self) -> None:
        """One row's numbers may fit its text by chance, so each place is judged by all the rows."""
        verdicts: dict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
        causes = Counter[str | None]()
        for row in self.source.rows():
            causes[self._not_plain_text(row)] += 1
            with suppress(LexSubConError):
                for place, verdict, advice in LabelledRow(row, self._scheme).findings:
                    verdicts[place, advice][verdict] += 1
        if cause := causes.most_common(1)[0][0]:
            raise LexSubConError(f"{self.source.file}: its lines have {cause}")
        ignored = {key for key, count in verdicts.items() if 2 * count[Verdict.NO] > count.total()}
        for (place, advice), count in verdicts.items():
            if (place, advice) not in ignored and count[Verdict.DOUBTFUL] >= count[Verdict.SURE]:
                raise LexSubConError(f"{self.source.file}: the column {place} {advice}")
        self._scheme = replace(
            self._scheme, ignored=frozenset(ignored), confirmed=frozenset(verdicts.keys() - ignored)
        )

    def _not_plain_text(self, row: Row) -> str | None:
        forms: Iterable[str] = NOT_PLAIN_TEXT if self.source.file.format == "txt" else ()
        return next((c for c in forms if NOT_PLAIN_TEXT[c].fullmatch(row.cells["text"])), None)


def _span_columns(named: str | None, present: Mapping[str, str]) -> list[str]:
    if named is not None:
        names = [canonical(name) for name in named.split(",") if name.strip()]
        if len(names) > len(FLAT_ANSWER):
            raise LexSubConError("a span over several columns has a start, an end and a text")
        return names
    flat = [present[name] for name in FLAT_ANSWER if name in present and FLAT_ANSWER[0] in present]
    return flat if len(flat) > 1 else [present[n] for n in SPAN_COLUMNS if n in present][:1]
