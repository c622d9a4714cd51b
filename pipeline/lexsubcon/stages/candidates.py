"""Pool -> candidates."""

from lexsubcon.candidates import choose_candidates
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    job.write(choose_candidates(job.instances(), job.table("pool"), **job.settings["options"]))
