"""print or save substitutes for a word in its text, or for all its words"""

import argparse
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lexsubcon.api.substituter import BATCH_SIZE, Substituter
from lexsubcon.cli import file_options
from lexsubcon.cli.substituter_options import add_substituter_options, make_substituter
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.progress import Progress
from lexsubcon.core.queries import Query, parse_pos, tidy_candidates
from lexsubcon.io.user_tables.formats import PIPE, UserFile
from lexsubcon.io.user_tables.problems import Problems
from lexsubcon.substitution.suggestions import whole_text_dict
from lexsubcon.substitution.wording.display import as_list, as_table

if TYPE_CHECKING:
    from lexsubcon.substitution.wording.answer_files import Answer

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", help='such as "She is a *bright* student."')
    add = parser.add_argument
    source.add_argument("--input", type=Path, metavar="FILE", help=file_options.FILES)
    add("--output", type=Path, metavar="FILE", help="for --input, in any of those formats")
    add("--top", type=int, metavar="N", help="how many: by default 10, or all the candidates")
    add("--target", metavar="WORD", help="the word to replace, in place of stars")
    add("--pos", metavar="TAG", help="its part of speech, such as v, VERB or VBD")
    add("--candidates", metavar="LIST", help='rank only these, such as "scrap,call off"')
    add("--all", action="store_true", help="for every word of the text that is worth replacing")
    add("--min-score", type=float, metavar="S", help="with --all, the least confidence")
    add("--prefer", type=str.lower, choices=["simpler"], help="only commoner words")
    add("--json", action="store_true", help="print one JSON object for each text")
    file_options.add_file_options(parser)
    add_substituter_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.pos is not None:
        parse_pos(options.pos)
    candidates = None if options.candidates is None else tidy_candidates(options.candidates)
    shared = {"target": options.target, "pos": options.pos, "candidates": candidates}
    substituter = make_substituter(options)
    if options.all:
        return _run_on_whole_text(options, substituter)
    if options.min_score is not None:
        raise LexSubConError("--min-score goes with --all")
    if options.input:
        return _run_on_file(options, substituter, shared)
    if options.output:
        raise LexSubConError("--output needs --input: for one text, redirect what is printed")
    found = substituter.suggest(
        Query(options.text, **shared), top=options.top, prefer=options.prefer
    )
    print(json.dumps(found.to_dict()) if options.json else as_table(found))
    return 0


def _run_on_whole_text(options: argparse.Namespace, substituter: Substituter) -> int:
    if options.input or options.output:
        raise LexSubConError('--all takes one text: for a file, write --all "$(cat FILE)"')
    if any(each is not None for each in (options.target, options.pos, options.candidates)):
        raise LexSubConError("--all finds its own targets: drop --target, --pos and --candidates")
    text = options.text
    found = substituter.suggest_all(
        text, top=options.top, min_score=options.min_score, prefer=options.prefer
    )
    print(json.dumps(whole_text_dict(text, found)) if options.json else as_list(found))
    return 0


def _run_on_file(
    options: argparse.Namespace, substituter: Substituter, shared: dict[str, object]
) -> int:
    # Imported here to keep --help quick.
    from lexsubcon.io.user_tables.reading import open_rows
    from lexsubcon.substitution.wording.answer_files import write_answers

    file = file_options.input_file(options)
    output = UserFile(PIPE, "jsonl" if options.json else "txt")
    output = file_options.output_file(options, file) if options.output else output
    source = open_rows(file, streaming=output.is_pipe)
    problems, progress = Problems(), Progress("rows", source.count)

    def answers() -> Iterator["Answer"]:
        for batch in file_options.batches(source, BATCH_SIZE):
            queries = [row.query(shared) for row in batch if not row.problem]
            results = substituter.suggest_many(
                queries, top=options.top, return_errors=True, prefer=options.prefer
            )
            for row in batch:
                result = LexSubConError(row.problem) if row.problem else next(results)
                if isinstance(result, LexSubConError):
                    problems.add(row.place, result)
                yield row, result
            progress.advance(len(batch))
        file_options.report(source, problems)
        if problems.rows == progress.done:
            raise LexSubConError(f"{file}: no row could be used")

    write_answers(answers(), source, output)
    if problems.rows:
        message = "%d of %d rows have an error in place of substitutes"
        logger.error(message, problems.rows, progress.done)
    return 1 if problems.rows else 0
