"""Features and weights -> the ranking, and the official prediction files."""

import polars as pl

from lexsubcon.datasets.predictions import format_answers, format_ranked
from lexsubcon.datasets.swords import format_result
from lexsubcon.files import write_text
from lexsubcon.metrics.semeval import OOT_ANSWERS
from lexsubcon.ranking import rank
from lexsubcon.stages.job import Job

Scores = dict[str, dict[str, float]]  # by instance and candidate, best first


def run(job: Job) -> None:
    weights, instances = job.settings["weights"], job.table("instances")
    features = {name: job.table(name) for name in weights}
    ranking = rank(job.table("candidates"), features, weights, job.settings["standardise"])
    job.write(ranking)
    scores: Scores = {identifier: {} for identifier in instances["instance"]}
    for identifier, candidate, score in ranking["instance", "candidate", "score"].iter_rows():
        scores[identifier][candidate] = score
    for kind, path in zip(job.settings["kinds"], job.outputs[1:], strict=True):
        write_text(path, _format(kind, instances, scores))


def _format(kind: str, instances: pl.DataFrame, scores: Scores) -> str:
    if kind == "swords":  # all of them, as the lenient figures skip the words that nobody rated
        return format_result({name: list(scored.items()) for name, scored in scores.items()})
    if kind == "ranked":  # as the gold spells them
        lists = instances["key", "instance", "given", "typed"].iter_rows()
        return format_ranked(
            (key, name, [(word, scores[name][w]) for w, word in zip(given, typed, strict=True)])
            for key, name, given, typed in lists
        )
    depth = 1 if kind == "best" else OOT_ANSWERS
    names = instances["key", "instance"].iter_rows()
    return format_answers(((key, name, list(scores[name])[:depth]) for key, name in names), kind)
