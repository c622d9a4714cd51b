"""Features and weights -> the ranking, and the official prediction files."""

import polars as pl

from lexsubcon.datasets.predictions import format_answers
from lexsubcon.files import write_text
from lexsubcon.metrics.semeval import OOT_ANSWERS
from lexsubcon.ranking import rank
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    weights = job.settings["weights"]
    features = {name: job.table(name) for name in weights}
    ranking = rank(job.table("candidates"), features, weights, job.settings["standardise"])
    job.write(ranking)
    top = dict(ranking.group_by("instance").agg(pl.col("candidate").head(OOT_ANSWERS)).iter_rows())
    names = job.table("instances").select("key", "instance").rows()
    _, best_file, oot_file = job.outputs
    for path, kind, depth in ((best_file, "best", 1), (oot_file, "oot", OOT_ANSWERS)):
        rows = ((key, identifier, top.get(identifier, [])[:depth]) for key, identifier in names)
        write_text(path, format_answers(rows, kind))
