"""TSAR-2022, which is answered as `suggest` would: with tagged targets and inflected words."""

import polars as pl

from lexsubcon.benchmark.datasets import tsar
from lexsubcon.benchmark.datasets.splits import tsar_items
from lexsubcon.io.files import sha256, write_text
from lexsubcon.io.manifest import Split
from lexsubcon.substitution import ranking
from lexsubcon.workflow.job import Job
from lexsubcon.workflow.stages.own_tables import SCHEMA, as_slots, slot_row, suggestions, tagged


def tsar_instances(job: Job, *, splits: list[Split], limit: int | None) -> None:
    items = tsar_items(splits, limit)
    slots = tagged(job, {name: tsar.target_of(item) for name, item in items.items()})
    rows = [slot_row(slot, items[slot.instance.id].votes) for slot in slots]
    job.write(pl.DataFrame(rows, schema=SCHEMA))


def rank_tsar(job: Job, *, weights: dict[str, float], standardise: bool) -> None:
    slots, features = as_slots(job.table("instances")), job.tables("features")
    ranked = ranking.rank(job.table("candidates"), features, weights, standardise)
    for output, simpler in (("tsar", False), ("simpler", True)):
        found = suggestions(slots, ranked, job.table("wordings"), weights, simpler)
        rows = ([each.text, each.target, *(one.word for one in each.substitutes)] for each in found)
        write_text(job.outputs[output], tsar.format_rows(rows))
    job.write(ranked, checksums={"tsar": sha256(job.outputs["tsar"])})
