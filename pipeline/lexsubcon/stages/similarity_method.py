"""Measures -> one method's score for each context, in the languages that have them all."""

from collections import defaultdict
from dataclasses import asdict

import polars as pl

from lexsubcon.similarity.blending import fit, out_of_fold
from lexsubcon.similarity.contexts import group_of
from lexsubcon.similarity.pair_table import KEYS
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    weights, table = job.settings["weights"], _measures(job)
    names = list(weights)
    if not job.settings["fitted"]:
        score = pl.sum_horizontal(pl.col(name) * weight for name, weight in weights.items())
        job.write(table.select(*KEYS, score.alias("score"), *names))
        return
    parts, lines = [], {}
    groups = pl.Series("group", map(group_of, table["language"]))
    for (group,), rows in table.with_columns(groups).group_by("group", maintain_order=True):
        parts.append(rows.select(*KEYS, pl.Series("score", out_of_fold(rows, names)), *names))
        lines[group] = asdict(fit(rows, names))
    job.write(pl.concat(parts), lines={job.settings["method"]: lines})


def _measures(job: Job) -> pl.DataFrame:
    sources = defaultdict(list)
    for name in job.inputs.keys() - {"pairs"}:
        sources[name.split()[0]].append(job.table(name))  # named like "bert en"
    table = job.table("pairs")
    for source, parts in sources.items():
        measures = pl.concat(parts).select(*KEYS, pl.exclude(KEYS).name.prefix(f"{source}."))
        table = table.join(measures, on=KEYS, maintain_order="left")
    return table
