"""Training instances and their back-translations -> sentence pairs."""

import logging
from collections import Counter
from dataclasses import replace

import polars as pl

from lexsubcon.back_translation import STATUSES
from lexsubcon.progress import chunks
from lexsubcon.senses import choose_senses
from lexsubcon.stages.job import Job
from lexsubcon.training_pairs import build_pairs, substitutes_by_kind

INSTANCES_PER_CHUNK = 128

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    gold = dict(job.table("instances").select("instance", "gold").iter_rows())
    translations = job.table("back_translation")
    kept = (
        translations.filter(status="kept")
        .select("instance", "text", "start", "end", "tag")
        .rows_by_key("instance", named=True, unique=True)
    )
    proposed = {}
    if "candidates" in job.inputs:
        proposed = dict(job.table("candidates").group_by("instance").agg("candidate").iter_rows())
    parts = []
    for chunk in chunks(job.instances(), INSTANCES_PER_CHUNK, job.label):
        senses = choose_senses(chunk, job.toolkit, job.settings["sense_method"])
        for instance, sense in zip(chunk, senses, strict=True):
            words = {entry["substitute"]: entry["count"] for entry in gold[instance.id]}
            candidates = proposed.get(instance.id, ())
            kinds = substitutes_by_kind(instance, words, sense, job.toolkit.wordnet, candidates)
            translated = replace(instance, **kept[instance.id]) if instance.id in kept else None
            parts.append(build_pairs(instance, translated, kinds, words))
    counts = Counter(translations["status"])
    logger.info("back-translations: %s", ", ".join(f"{counts[s]} {s}" for s in STATUSES))
    job.write(pl.concat(parts), back_translations={status: counts[status] for status in STATUSES})
