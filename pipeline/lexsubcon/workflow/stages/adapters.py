"""Training the one-pass model's adapter, and storing it with its record."""

import logging
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from lexsubcon.benchmark.datasets.own_table import read_table
from lexsubcon.benchmark.datasets.splits import is_in_share, subset
from lexsubcon.config.adapters import AdapterRecord
from lexsubcon.io import provenance
from lexsubcon.io.files import write_json, written_atomically
from lexsubcon.substitution.one_pass.calibration import calibrate
from lexsubcon.substitution.one_pass.corpus import HELD_OUT, Lesson, Mark, from_votes, read_corpus
from lexsubcon.substitution.one_pass.model import OnePass
from lexsubcon.substitution.one_pass.table_files import ROLE
from lexsubcon.workflow.job import Job

BATCH_SIZE, WARMUP = 8, 0.02  # sentences, and a share of the steps

logger = logging.getLogger(__name__)


def train_one_pass(
    job: Job, *, rank: int, limit: int | None, tuning_share: float, **schedule: Any
) -> None:
    from lexsubcon.substitution.one_pass.training import Course, train_adapter  # loads torch
    from lexsubcon.substitution.training.loop import Schedule

    paths, adapter = job.paths("corpus"), job.outputs["adapter"]
    held_out = [path for path in paths if path.name.startswith(HELD_OUT)]
    corpus = read_corpus(path for path in paths if path not in held_out)
    kept = subset((each.text for each in corpus), limit)
    corpus, marks = [each for each in corpus if each.text in kept], defaultdict(list)
    for text, mark in _own_marks(job, limit):
        if not is_in_share(text, tuning_share):
            marks[text].append(mark)
    own = [Lesson(text, tuple(each)) for text, each in marks.items()]
    steps = Schedule(batch_size=BATCH_SIZE, warmup=WARMUP, dropout=False, **schedule)
    checkpoint = adapter.with_name("checkpoint.safetensors")
    precisions = train_adapter(corpus, own, job.toolkit, Course(steps, rank, adapter, checkpoint))
    job.toolkit.files = {**job.toolkit.files, f"adapters/{ROLE}": adapter}
    findings = {
        "items": sum(len(each.marks) for each in own),
        "corpus_targets": sum(len(each.marks) for each in corpus),
        "held_out": calibrate(OnePass(job.toolkit), read_corpus(held_out), adapter),
        "trained_in": precisions,
    }
    write_json(job.outputs["findings"], {"provenance": job.provenance_with(**findings)})
    checkpoint.unlink(missing_ok=True)


def _own_marks(job: Job, limit: int | None) -> Iterator[tuple[str, Mark]]:
    """A user's table is read as it is, since tagging it would take a trained model."""
    if "texts" in job.inputs:
        labelled = {name: each for name, each in read_table(job.path("texts")).items() if each.gold}
        kept = subset(labelled, limit)
        for target, gold in ((e.target, e.gold) for name, e in labelled.items() if name in kept):
            yield target.text, from_votes(target.start, target.end, gold or {}, target.pos)
        return
    for row in job.table("instances").iter_rows(named=True):
        votes = Counter[str]()
        for entry in row["gold"] or ():
            votes[entry["substitute"].strip().lower()] += entry["count"]
        if +votes:
            yield row["text"], from_votes(row["start"], row["end"], +votes, row["pos"])


def adapters(job: Job, *, dataset: str, split: str, credit: str, settings: dict[str, Any]) -> None:
    found = provenance.read(job.path("findings"))["train_one_pass"]
    record = AdapterRecord(
        trained_on={
            "credit": credit,
            "dataset": dataset,
            "split": split,
            "items": found["items"],
            "corpus_targets": found["corpus_targets"],
            "device": "+".join(found["device"]),
            "precision": "+".join(found["trained_in"]),
        },
        models={ROLE: found["models"]},
        settings=settings,
        held_out=found["held_out"],
    )
    with written_atomically(job.outputs[ROLE]) as draft:
        shutil.copyfile(job.path("adapter"), draft)
    write_json(job.outputs["record"], record.model_dump())
    figures = ", ".join(f"{name} {value}" for name, value in record.held_out.items())
    logger.info("on the corpus's held-out sentences: %s", figures)
