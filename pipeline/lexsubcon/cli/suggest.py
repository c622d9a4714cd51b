"""print or save substitutes for a word in its text"""

import argparse
import json
import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lexsubcon.api.substituter import BATCH_SIZE, Substituter
from lexsubcon.cli.substituter_options import add_substituter_options, make_substituter
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.progress import Progress
from lexsubcon.core.queries import Query, parse_pos, tidy_candidates
from lexsubcon.substitution.wording.display import as_table

if TYPE_CHECKING:
    from lexsubcon.io.user_tables.row import RowFile
    from lexsubcon.substitution.wording.answer_files import Answer

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", help='such as "She is a *bright* student."')
    add = parser.add_argument
    source.add_argument(
        "--input", type=Path, metavar="FILE", help="txt, CSV, TSV, JSONL or Parquet, a text a row"
    )
    add("--output", type=Path, metavar="FILE", help="for --input, in any of those formats")
    add("--top", type=int, metavar="N", help="how many: by default 10, or all the candidates")
    add("--target", metavar="WORD", help="the word to replace, in place of stars")
    add("--pos", metavar="TAG", help="its part of speech, such as v, VERB or VBD")
    add("--candidates", metavar="LIST", help='rank only these, such as "scrap,call off"')
    add("--json", action="store_true", help="print one JSON object for each text")
    add_substituter_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.pos is not None:
        parse_pos(options.pos)
    candidates = None if options.candidates is None else tidy_candidates(options.candidates)
    shared = {"target": options.target, "pos": options.pos, "candidates": candidates}
    substituter = make_substituter(options)
    if options.input:
        return _run_on_file(options, substituter, shared)
    if options.output:
        raise LexSubConError("--output needs --input: for one text, redirect what is printed")
    found = substituter.suggest(Query(options.text, **shared), top=options.top)
    print(json.dumps(found.to_dict()) if options.json else as_table(found))
    return 0


def _run_on_file(
    options: argparse.Namespace, substituter: Substituter, shared: dict[str, object]
) -> int:
    # Imported here to keep --help quick.
    from lexsubcon.io.user_tables import writing
    from lexsubcon.io.user_tables.reading import open_rows
    from lexsubcon.substitution.wording import answer_files

    source = open_rows(options.input)
    failures = 0

    def answers() -> Iterator["Answer"]:
        nonlocal failures
        for row, result in _answer(source, substituter, shared, options.top):
            if isinstance(result, LexSubConError):
                failures += 1
                logger.error("%s, %s: %s", source.path, row.place, result)
            yield row, result
        if failures == source.count:
            raise LexSubConError(f"{source.path}: no row could be used")

    if options.output:
        answer_files.write_answers(answers(), source, options.output)
    elif options.json:
        writing.check_free_columns(source, answer_files.NESTED.names)
        for answer in answers():
            print(writing.as_json(answer_files.json_record(*answer)), flush=True)
    else:
        for answer in answers():
            print(answer_files.for_people(*answer), flush=True)
    if failures:
        logger.error("%d of %d rows have an error in place of substitutes", failures, source.count)
    return 1 if failures else 0


def _answer(
    source: "RowFile", substituter: Substituter, shared: dict[str, object], top: int | None
) -> Iterator["Answer"]:
    rows, progress = source.rows(), Progress("rows", source.count)
    while batch := list(islice(rows, BATCH_SIZE)):
        queries = [row.query(shared) for row in batch if not row.problem]
        results = substituter.suggest_many(queries, top=top, return_errors=True)
        for row in batch:
            yield row, LexSubConError(row.problem) if row.problem else next(results)
        progress.advance(len(batch))
