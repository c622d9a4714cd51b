"""Features and weights -> the ranking, and the official prediction files."""

import polars as pl

from lexsubcon.datasets.predictions import format_answers, format_ranked
from lexsubcon.datasets.swords import format_result
from lexsubcon.evaluation.answers import scored_answers
from lexsubcon.files import sha256, write_text
from lexsubcon.ranking import rank
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    weights, instances = job.settings["weights"], job.table("instances")
    features = {name: job.table(name) for name in weights}
    ranking = rank(job.table("candidates"), features, weights, job.settings["standardise"])
    files = dict(zip(job.settings["kinds"], job.outputs[1:], strict=True))
    for kind, path in files.items():
        write_text(path, _format(kind, instances, ranking))
    # A prediction file that is cut short still reads, with lower scores.
    job.write(ranking, checksums={kind: sha256(path) for kind, path in files.items()})


def _format(kind: str, instances: pl.DataFrame, ranking: pl.DataFrame) -> str:
    scored = scored_answers(kind, instances, ranking)
    if kind == "swords":
        return format_result(scored)
    rows = [(key, name, scored[name]) for key, name in instances["key", "instance"].iter_rows()]
    if kind == "ranked":
        return format_ranked(rows)
    return format_answers(((key, name, list(dict(words))) for key, name, words in rows), kind)
