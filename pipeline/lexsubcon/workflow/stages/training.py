"""Back-translation, sentence pairs, and fine-tuning the sentence encoder on them."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from lexsubcon.config.sections import Labels
from lexsubcon.core.progress import chunks
from lexsubcon.io.files import written_atomically
from lexsubcon.models.device import has_bf16
from lexsubcon.models.loading import load_sentence_transformer
from lexsubcon.models.pins import Pin, write_pins
from lexsubcon.models.translator import Translator
from lexsubcon.substitution.senses import choose_senses
from lexsubcon.substitution.training import finetuning
from lexsubcon.substitution.training.back_translation import SCHEMA, STATUSES, back_translate
from lexsubcon.substitution.training.loop import Schedule
from lexsubcon.substitution.training.pairs import build_pairs, substitutes_by_kind
from lexsubcon.workflow.job import Job

TRANSLATIONS_PER_CHUNK = 100
INSTANCES_PER_CHUNK = 128

logger = logging.getLogger(__name__)


def back_translation(job: Job, *, window: int) -> None:
    def translate(sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        translator = job.toolkit.model(f"translator_{source}_{target}", Translator)
        return translator.translate(sentences, source, target)

    parts = [
        back_translate(chunk, translate)
        for chunk in chunks(job.instances(window), TRANSLATIONS_PER_CHUNK, job.label)
    ]
    job.write(pl.concat([SCHEMA.to_frame(), *parts]))


def pairs(job: Job, *, window: int, sense_method: str) -> None:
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
    for chunk in chunks(job.instances(window), INSTANCES_PER_CHUNK, job.label):
        senses = choose_senses(chunk, job.toolkit, sense_method)
        for instance, sense in zip(chunk, senses, strict=True):
            words = {entry["substitute"]: entry["count"] for entry in gold[instance.id]}
            candidates = proposed.get(instance.id, ())
            kinds = substitutes_by_kind(instance, words, sense, job.toolkit.wordnet, candidates)
            translated = replace(instance, **kept[instance.id]) if instance.id in kept else None
            parts.append(build_pairs(instance, translated, kinds, words))
    counts = Counter(translations["status"])
    logger.info("back-translations: %s", ", ".join(f"{counts[s]} {s}" for s in STATUSES))
    job.write(pl.concat(parts), back_translations={status: counts[status] for status in STATUSES})


def finetune(
    job: Job, *, labels: Labels, adapter_rank: int | None, bf16: bool, **schedule: Any
) -> None:
    pairs, device, pin_file = job.table("pairs"), job.toolkit.device, job.outputs["encoder"]
    checkpoint = pin_file.parent.with_name("checkpoint.safetensors")
    examples = finetuning.label_pairs(pairs, labels.model_dump())
    model = load_sentence_transformer(job.toolkit.folders["sentence_encoder"], device)
    bf16 = bf16 and has_bf16(device)
    before = finetuning.measure(model, pairs, bf16)
    precisions = ["fp32"]
    if (steps := Schedule(**schedule)).epochs:
        precisions = finetuning.finetune(
            model, examples, steps, adapter_rank=adapter_rank, bf16=bf16, checkpoint=checkpoint
        )
    after = finetuning.measure(model, pairs, bf16)
    finetuning.warn_of_collapse(before, after)
    record = job.provenance_with(
        examples=len(examples),
        epochs=schedule["epochs"],
        adapter_rank=adapter_rank,
        dropout=steps.dropout,
        before=before,
        after=after,
        precision=precisions,
    )
    base = record[job.name]["models"]["sentence_encoder"]["name"]
    pin = Pin(f"{base}, fine-tuned", record[job.name]["key"], path=".")
    with written_atomically(pin_file.parent) as draft:
        try:
            model.save(str(draft), create_model_card=False)
        except Exception as error:  # tokenizers and safetensors raise no OSError for a full disk
            raise OSError(str(error)) from error
        write_pins(draft / pin_file.name, {"finetuned_encoder": pin}, provenance=record)
    checkpoint.unlink(missing_ok=True)
