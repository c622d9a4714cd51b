"""Candidates and scores from another system's table."""

import logging
from typing import Literal

import polars as pl

from lexsubcon.benchmark.datasets.outside import read_outside
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import MAX_CANDIDATES
from lexsubcon.io.files import sha256
from lexsubcon.substitution.ranking import KEYS, is_ranked
from lexsubcon.workflow.job import Job

logger = logging.getLogger(__name__)


def outside_candidates(job: Job, *, keep_own: bool) -> None:
    path = job.path("outside")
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
        if not keep_own:
            raise LexSubConError(f"{lack}. Add them, or set 'outside.keep_own' to true")
        logger.warning("lexsubcon: warning: %s", lack)
    table = table.with_columns(pl.col("offered").fill_null([]))
    if not keep_own:
        table = table.with_columns(given="offered", typed="offered").drop("offered")
    described = {"sha256": sha256(path), "keep_own": keep_own}
    job.write(table, outside={"candidates": described})


def outside_feature(job: Job, *, name: str, if_missing: Literal["error", "lowest"]) -> None:
    path = job.path("outside")
    outside, candidates = read_outside(path, scored=True), job.table("candidates")
    ranked = candidates.filter(is_ranked(candidates)).select(KEYS)
    ranked = ranked.join(outside, on=KEYS, how="left", maintain_order="left")
    missing = ranked.filter(pl.col("score").is_null())
    if len(missing) == len(ranked):
        raise LexSubConError(f"{path} scores none of the candidates: is it for another dataset?")
    if len(missing) and if_missing == "error":
        instance, candidate, *_ = missing.row(0)
        raise LexSubConError(
            f"{path} has no score for {len(missing)} of the {len(ranked)} candidates, such as "
            f"{candidate!r} in instance {instance}. Add them, or set 'outside.missing' to lowest"
        )
    lowest = outside.group_by("instance").agg(lowest=pl.col("score").min())
    filled = ranked.join(lowest, on="instance", how="left", maintain_order="left")
    described = {"sha256": sha256(path), "missing": len(missing)}
    job.write(
        filled.select(*KEYS, score=pl.coalesce("score", "lowest", 0.0)),
        outside={"features": {name: described}},
    )
