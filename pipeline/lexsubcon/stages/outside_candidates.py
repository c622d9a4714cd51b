"""Instances and another system's table -> instances that carry its candidates."""

import logging

import polars as pl

from lexsubcon.datasets.outside import read_outside
from lexsubcon.errors import LexSubConError
from lexsubcon.files import sha256
from lexsubcon.queries import MAX_CANDIDATES
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    (path,) = job.inputs["table"]
    lists = read_outside(path, scored=False).group_by("instance").agg(offered="candidate")
    table = job.table("instances").join(lists, on="instance", how="left", maintain_order="left")
    missing = table.filter(pl.col("offered").is_null())["instance"]
    if len(missing) == len(table):
        raise LexSubConError(f"{path} has none of the instances' ids: is it for another dataset?")
    if len(long := table.filter(pl.col("offered").list.len() > MAX_CANDIDATES)):
        raise LexSubConError(
            f"{path}: instance {long['instance'][0]} has more candidates than the limit of "
            f"{MAX_CANDIDATES:,}"
        )
    if len(missing):
        lack = f"{path} lacks {len(missing)} of the {len(table)} instances, such as {missing[0]}"
        if not job.settings["keep_own"]:
            raise LexSubConError(f"{lack}. Add them, or set 'outside.keep_own' to true")
        logger.warning("lexsubcon: warning: %s", lack)
    table = table.with_columns(pl.col("offered").fill_null([]))
    if not job.settings["keep_own"]:
        table = table.with_columns(given="offered", typed="offered").drop("offered")
    described = {"sha256": sha256(path), "keep_own": job.settings["keep_own"]}
    job.write(table, outside={"candidates": described})
