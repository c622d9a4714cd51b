"""One shard of a labelled table -> each row's draws."""

from itertools import islice

import polars as pl

from lexsubcon.augmenting.augmenter import Augmenter
from lexsubcon.augmenting.output import DRAWS
from lexsubcon.augmenting.table import LabelledTable
from lexsubcon.config import load_config
from lexsubcon.config_sections import Layout, Variation
from lexsubcon.progress import Progress
from lexsubcon.stages.job import Job
from lexsubcon.suggesting.engine import Engine

ROWS_PER_CHUNK = 32


def run(job: Job) -> None:
    settings = job.settings
    table = LabelledTable(job.inputs["table"][0], Layout(**settings["layout"]))
    engine = Engine(load_config(settings["config"]), job.toolkit)
    augmenter = Augmenter(engine, Variation(**settings["variation"]))
    first, last = job.bounds(table.source.count)
    rows = map(table.passages, islice(table.source.rows(), first, last))
    progress, drawn = Progress(job.label, last - first), list[bytes]()
    while chunk := list(islice(rows, ROWS_PER_CHUNK)):
        drawn += map(DRAWS.dump_json, augmenter.draw(chunk))
        progress.advance(len(chunk))
    job.write(pl.DataFrame({"draws": drawn}, {"draws": pl.Binary}))
