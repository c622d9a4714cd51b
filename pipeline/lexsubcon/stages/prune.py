"""A wide pool -> candidates."""

from lexsubcon.learning.ranker import choose_candidates
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    pool = job.table("pool")
    job.write(choose_candidates(job.instances(), pool, job.toolkit, **job.settings["options"]))
