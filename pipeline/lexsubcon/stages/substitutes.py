"""A user's table and its ranking -> the files that `suggest` would write."""

from collections.abc import Iterator
from itertools import islice

import polars as pl

from lexsubcon.datasets.own_table import row_id
from lexsubcon.rows.reading import open_rows
from lexsubcon.stages.job import Job, as_instances
from lexsubcon.suggesting.fitting import Slot
from lexsubcon.suggesting.output import Answer, write_answers
from lexsubcon.suggesting.presenting import present, with_confidence
from lexsubcon.suggesting.screening import Screen

ROWS_PER_CHUNK = 1024


def run(job: Job) -> None:
    source, table = open_rows(job.inputs["table"][0]), job.table("instances")
    slots = {
        each.id: Slot(each, be, dict(zip(each.given, typed, strict=True)))
        for each, (be, typed) in zip(as_instances(table), table["be", "typed"].rows(), strict=True)
    }
    learned = job.table("learned") if "learned" in job.inputs else None
    ranking, wordnet = with_confidence(job.table("rank"), learned), job.toolkit.wordnet

    def answers() -> Iterator[Answer]:
        rows = (row for row in source.rows() if row_id(row) in slots)
        while chunk := list(islice(rows, ROWS_PER_CHUNK)):
            names = list(map(row_id, chunk))
            ranked = ranking.filter(pl.col("instance").is_in(names))
            wanted = [slots[name] for name in names]
            found = present(wanted, ranked, job.settings["weights"], wordnet, Screen(wordnet))
            yield from zip(chunk, found, strict=True)

    for path in job.outputs:
        write_answers(answers(), source, path)
