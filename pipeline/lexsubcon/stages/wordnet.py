"""WordNet's database files -> one table."""

from lexsubcon.datasets.wordnet_download import fetch_wordnet
from lexsubcon.datasets.wordnet_reader import read_wordnet
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    job.write(read_wordnet(fetch_wordnet()))
