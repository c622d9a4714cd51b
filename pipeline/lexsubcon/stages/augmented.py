"""A labelled table and its shards' draws -> the file that `lexsubcon augment` would write."""

import logging

from lexsubcon import tables
from lexsubcon.augmenting.output import write_variants
from lexsubcon.augmenting.table import LabelledTable
from lexsubcon.config_sections import Layout
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    table = LabelledTable(job.inputs["table"][0], Layout(**job.settings["layout"]))
    drawn = (line for shard in job.inputs["draws"] for line in tables.read(shard)["draws"])
    logger.info("%s", write_variants(table, drawn, job.outputs[0], job.settings["variants"]))
