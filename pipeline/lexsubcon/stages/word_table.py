"""WordNet -> the table of common words that the wide pool searches."""

import polars as pl

from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job
from lexsubcon.wide.words import common_entries, describe

ENTRIES_PER_CHUNK = 4096


def run(job: Job) -> None:
    entries = common_entries(job.toolkit.wordnet)
    parts = [describe(each, job.toolkit) for each in chunks(entries, ENTRIES_PER_CHUNK, job.label)]
    job.write(pl.concat(parts))
