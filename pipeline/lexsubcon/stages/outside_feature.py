"""The candidates and another system's table -> one more feature."""

import polars as pl

from lexsubcon.datasets.outside import read_outside
from lexsubcon.errors import LexSubConError
from lexsubcon.files import sha256
from lexsubcon.ranking import KEYS, is_ranked
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    (path,) = job.inputs["table"]
    outside, candidates = read_outside(path, scored=True), job.table("candidates")
    ranked = candidates.filter(is_ranked(candidates)).select(KEYS)
    ranked = ranked.join(outside, on=KEYS, how="left", maintain_order="left")
    missing = ranked.filter(pl.col("score").is_null())
    if len(missing) == len(ranked):
        raise LexSubConError(f"{path} scores none of the candidates: is it for another dataset?")
    if len(missing) and job.settings["missing"] == "error":
        instance, candidate, _ = missing.row(0)
        raise LexSubConError(
            f"{path} has no score for {len(missing)} of the {len(ranked)} candidates, such as "
            f"{candidate!r} in instance {instance}. Add them, or set 'outside.missing' to lowest"
        )
    lowest = outside.group_by("instance").agg(lowest=pl.col("score").min())
    filled = ranked.join(lowest, on="instance", how="left", maintain_order="left")
    described = {"sha256": sha256(path), "missing": len(missing)}
    job.write(
        filled.select(*KEYS, score=pl.coalesce("score", "lowest", 0.0)),
        outside={"features": {job.settings["name"]: described}},
    )
