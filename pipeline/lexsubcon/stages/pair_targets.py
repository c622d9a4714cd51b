"""English pairs -> an instance for each word in each context, to find its substitutes."""

from dataclasses import asdict

import polars as pl

from lexsubcon.progress import chunks
from lexsubcon.queries import Target
from lexsubcon.similarity.pair_table import as_contexts
from lexsubcon.stages.instances import SCHEMA
from lexsubcon.stages.job import Job
from lexsubcon.stages.tagging import ROWS_PER_CHUNK
from lexsubcon.suggesting.tagging import Tagger


def run(job: Job) -> None:
    contexts = as_contexts(job.table("pairs").filter(language="en"))
    targets = [Target(each.text, *span) for each in contexts for span in each.spans]
    tagger = Tagger(job.toolkit)
    rows = [
        {**asdict(slot.instance), "instance": slot.instance.id}
        for chunk in chunks(range(len(targets)), ROWS_PER_CHUNK, job.label)
        for slot in tagger.tag({str(number): targets[number] for number in chunk})
    ]
    job.write(pl.DataFrame(rows, schema=SCHEMA))
