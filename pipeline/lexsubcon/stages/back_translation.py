"""Training instances -> their back-translations."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.back_translation import SCHEMA, back_translate
from lexsubcon.models.translator import Translator
from lexsubcon.progress import chunks
from lexsubcon.stages.job import Job

INSTANCES_PER_CHUNK = 100


def run(job: Job) -> None:
    def translate(sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        translator = job.toolkit.model(f"translator_{source}_{target}", Translator)
        return translator.translate(sentences, source, target)

    parts = [
        back_translate(chunk, translate)
        for chunk in chunks(job.instances(), INSTANCES_PER_CHUNK, job.label)
    ]
    job.write(pl.concat([SCHEMA.to_frame(), *parts]))
