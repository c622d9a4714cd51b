"""The tables that are built once for a set of models."""

import polars as pl

from lexsubcon.core.progress import chunks
from lexsubcon.workflow.job import Job

ENTRIES_PER_CHUNK = 4096
GLOSSES_PER_CHUNK = 4096
RAREST_ZIPF = 3.0  # once in a million words

# Each stage imports its own libraries, as NLTK takes seconds to load.


def wordnet(job: Job, *, checksums: dict[str, str]) -> None:
    """`checksums` are the manifest's, against which the download is checked."""
    from lexsubcon.lexicon.wordnet_download import fetch_wordnet
    from lexsubcon.lexicon.wordnet_reader import read_wordnet

    job.write(read_wordnet(fetch_wordnet()))


def word_table(job: Job) -> None:
    from lexsubcon.substitution.candidates.word_table import common_entries, describe

    entries = common_entries(job.toolkit.wordnet)
    parts = [describe(each, job.toolkit) for each in chunks(entries, ENTRIES_PER_CHUNK, job.label)]
    job.write(pl.concat(parts))


def gloss_table(job: Job) -> None:
    from lexsubcon.substitution.glosses import tabulate_glosses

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
