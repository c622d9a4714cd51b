"""WordNet -> the embeddings of the glosses that are asked for most."""

import polars as pl

from lexsubcon.glosses import tabulate_glosses
from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job

GLOSSES_PER_CHUNK = 4096
RAREST_ZIPF = 3.0  # once in a million words


def run(job: Job) -> None:
    wordnet = job.toolkit.wordnet
    # A word with one sense needs no sense choice, and is seldom a candidate if it is rare too.
    wanted = (pl.col("zipf") >= RAREST_ZIPF) & (pl.col("synsets").list.len() > 1)
    rows = job.table("word_table").filter(wanted)["synsets"].explode().unique().sort()
    synsets = [wordnet.synset(name) for name in wordnet.table["name"][rows]]
    parts = [
        tabulate_glosses(chunk, job.toolkit)
        for chunk in chunks(synsets, GLOSSES_PER_CHUNK, job.label)
    ]
    job.write(pl.concat(parts))
