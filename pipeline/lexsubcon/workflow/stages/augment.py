"""Variants of a labelled table's rows, as `lexsubcon augment` would write them."""

import logging
from itertools import islice
from typing import Any

import polars as pl

from lexsubcon.augmentation.augmenter import Augmenter
from lexsubcon.augmentation.labelled_table import LabelledTable
from lexsubcon.augmentation.variant_files import as_line, with_rows, write_variants
from lexsubcon.config import load_config
from lexsubcon.config.sections import Layout, Variation
from lexsubcon.core.progress import Progress
from lexsubcon.io import tables
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.substitution.engine import Engine
from lexsubcon.workflow.job import Job

ROWS_PER_CHUNK = 32

logger = logging.getLogger(__name__)


def augment(
    job: Job, *, layout: Layout, variation: Variation, method: dict[str, Any], modules: list[str]
) -> None:
    """`method` has config keys. The engine imports `modules` by name, so the rule lists them."""
    table = LabelledTable(job.path("labelled"), layout)
    engine = Engine(load_config(method), job.toolkit)
    augmenter = Augmenter(engine, variation)
    first, last = job.bounds(table.source.count or 0)
    rows = islice(table.source.rows(), first, last)
    progress, drawn = Progress(job.label, last - first), list[bytes]()
    while chunk := list(islice(rows, ROWS_PER_CHUNK)):
        drawn += map(as_line, chunk, augmenter.draw(list(map(table.passages, chunk))))
        progress.advance(len(chunk))
    job.write(pl.DataFrame({"draws": drawn}, {"draws": pl.Binary}))


def augmented(job: Job, *, layout: Layout, variants: int) -> None:
    table = LabelledTable(job.path("labelled"), layout)
    drawn = (line for shard in job.paths("draws") for line in tables.read(shard)["draws"])
    summary = write_variants(
        table, with_rows(table, drawn), UserFile.at(job.outputs["variants"]), variants
    )
    logger.info("%s", summary)
