"""write variants of a training set's texts, keeping its labels"""

import argparse
import logging
from itertools import islice
from pathlib import Path

from lexsubcon import __version__
from lexsubcon.api.substituter import BATCH_SIZE
from lexsubcon.cli.substituter_options import (
    add_substituter_options,
    listed_words,
    make_substituter,
)
from lexsubcon.config.sections import Layout, Variation, from_arguments
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.progress import Progress
from lexsubcon.io.files import sha256

logger = logging.getLogger(__name__)
PROBLEMS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, Variation()
    add("--input", type=Path, metavar="FILE", required=True, help="txt, CSV, TSV, JSONL or Parquet")
    add("--output", type=Path, metavar="FILE", required=True, help="a row for each variant")
    add("--column", action="append", metavar="NAME", help="to vary, text by default; repeatable")
    add("--variants", type=int, metavar="N", help=f"for each row, {usual.variants} by default")
    add("--rate", type=float, metavar="P", help=f"the share of words to change ({usual.rate})")
    add("--min-score", type=float, metavar="S", help=f"the least confidence ({usual.min_score})")
    add("--seed", type=int, metavar="S", help=f"{usual.seed} by default")
    add("--protect", metavar="LIST", default="", help='words to leave alone, such as "refund,pay"')
    add("--protect-file", type=Path, metavar="FILE", help="more of them, one on each line")
    add = parser.add_argument_group("labels, if not in columns with the usual names").add_argument
    add("--spans", metavar="NAME", help="the column of character spans; '' for none")
    add("--tags", metavar="NAME", help="the column of the tokens' BIO tags; '' for none")
    add("--outside", metavar="TAG", help="the tag of unlabelled tokens, if not O, such as 0")
    add_substituter_options(parser)


def run(options: argparse.Namespace) -> int:
    # Imported here to keep --help quick.
    from lexsubcon.augmentation.journal import open_journal
    from lexsubcon.augmentation.labelled_table import LabelledTable
    from lexsubcon.augmentation.variant_files import DRAWS, check_output, write_variants

    given = {**vars(options), "columns": options.column}
    given["protected"] = listed_words(options.protect, options.protect_file)
    layout, variation = from_arguments(Layout, given), from_arguments(Variation, given)
    substituter, table = make_substituter(options), LabelledTable(options.input, layout)
    check_output(table, options.output)
    failures = 0
    for failures, problem in enumerate(table.problems(), start=1):
        if failures <= PROBLEMS_SHOWN:
            logger.error("%s", problem)
    if failures == table.source.count:
        raise LexSubConError(f"{options.input}: no row could be used")

    method = substituter._identity()
    identity = [__version__, sha256(options.input), dict(layout), dict(variation), method]
    with open_journal(options.output, identity) as journal:
        if journal.rows:
            logger.info("going on after row %d", journal.rows)
        rows = islice(table.usable_rows(), journal.rows, None)
        progress = Progress("rows", table.source.count - journal.rows)
        while batch := list(islice(rows, BATCH_SIZE)):
            journal.add(map(DRAWS.dump_json, substituter._draw(batch, variation)))
            progress.advance(len(batch))
        summary = write_variants(table, journal.lines(), options.output, variation.variants)
    logger.info("%s", summary)
    if failures:
        logger.error("%d of %d rows are bad, and have no variants", failures, table.source.count)
    return 1 if failures else 0
