"""write variants of a training set's texts, keeping its labels"""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lexsubcon import __version__
from lexsubcon.api.substituter import BATCH_SIZE
from lexsubcon.augmentation.drawing import Outcome
from lexsubcon.cli import file_options
from lexsubcon.cli.substituter_options import (
    add_substituter_options,
    listed_words,
    make_substituter,
)
from lexsubcon.config.sections import OFFSET_UNITS, Layout, Variation, from_arguments
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.progress import Progress
from lexsubcon.io.user_tables.problems import Problems

if TYPE_CHECKING:
    from lexsubcon.io.user_tables.row import Row

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, Variation()
    add("--input", type=Path, metavar="FILE", required=True, help=file_options.FILES)
    add("--output", type=Path, metavar="FILE", required=True, help="a row for each variant")
    add("--column", action="append", metavar="NAME", help="to vary, text by default; repeatable")
    add("--variants", type=int, metavar="N", help=f"for each row, {usual.variants} by default")
    add("--keep-original", action="store_true", help="write each row too, as often as the others")
    add("--rate", type=float, metavar="P", help=f"the share of words to change ({usual.rate})")
    add("--min-score", type=float, metavar="S", help=f"the least confidence ({usual.min_score})")
    add("--seed", type=int, metavar="S", help=f"{usual.seed} by default")
    add("--protect", metavar="LIST", default="", help='words to leave alone, such as "refund,pay"')
    add("--protect-file", type=Path, metavar="FILE", help="more of them, one on each line")
    add = parser.add_argument_group("labels, to say where they are").add_argument
    add("--spans", metavar="NAME", help="the column of spans; '' for none")
    add("--offsets", choices=OFFSET_UNITS, help="what the spans count")
    add("--tags", metavar="NAME", help="the column of the tokens' BIO tags; '' for none")
    add("--outside", metavar="TAG", help="the tag of unlabelled tokens, if not O, such as 0")
    file_options.add_file_options(parser)
    add_substituter_options(parser)


def run(options: argparse.Namespace) -> int:
    # Imported here to keep --help quick.
    from lexsubcon.augmentation import variant_files
    from lexsubcon.augmentation.journal import open_journal
    from lexsubcon.augmentation.labelled_table import LabelledTable

    given = {**vars(options), "columns": options.column}
    given["protected"] = listed_words(options.protect, options.protect_file)
    layout, variation = from_arguments(Layout, given), from_arguments(Variation, given)
    substituter, file = make_substituter(options), file_options.input_file(options)
    output = file_options.output_file(options, file)
    table = LabelledTable(file, layout, streaming=output.is_pipe)
    source = table.source
    variant_files.check_output(table, output)
    # A file's bad rows are named before any model runs, and a stream's at its end.
    is_stream = source.count is None
    problems = Problems() if is_stream else table.problems()
    file_options.report(source, problems)
    if problems.rows == source.count:
        raise LexSubConError(f"{file}: no row could be used")

    def drawn(skipped: int) -> Iterator[tuple["Row", Outcome]]:
        progress = Progress("rows", source.count and source.count - skipped)
        for batch in file_options.batches(source, BATCH_SIZE, skipped):
            passages = [table.passages(row, problems if is_stream else None) for row in batch]
            yield from zip(batch, substituter._draw(passages, variation), strict=True)
            progress.advance(len(batch))

    def write(outcomes: Iterator[tuple["Row", Outcome]]) -> str:
        wanted, keep = variation.variants, options.keep_original
        return variant_files.write_variants(table, outcomes, output, wanted, keep)

    if file.is_pipe or output.is_pipe:
        summary = write(drawn(0))
    else:
        settings = [__version__, dict(layout), dict(variation), substituter._identity()]
        with open_journal(output.path, source, settings) as journal:
            if journal.rows:
                logger.info("going on after row %d", journal.rows)
            for row, outcome in drawn(journal.rows):
                journal.add([variant_files.as_line(row, outcome)])
            summary = write(variant_files.with_rows(table, journal.lines()))
    if is_stream:
        file_options.report(source, problems)
    logger.info("%s", summary)
    if problems.rows:
        logger.error("bad rows, which have no variants: %d", problems.rows)
    return 1 if problems.rows else 0
