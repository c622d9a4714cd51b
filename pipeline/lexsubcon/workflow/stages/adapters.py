"""Training the adapters, and storing them with their held-out figures and their confidence."""

import logging
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import polars as pl

from lexsubcon.config.adapters import TRAINED_BY, AdapterRecord
from lexsubcon.config.features import FEATURES
from lexsubcon.core.instances import Instance
from lexsubcon.core.progress import chunks
from lexsubcon.io import provenance
from lexsubcon.io.files import write_json, written_atomically
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates import proposer
from lexsubcon.substitution.candidates.word_table import vocabularies
from lexsubcon.substitution.features import trained_slot
from lexsubcon.substitution.features.items import Item, make_items, score_table
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training import adapter_training, ranker_fitting
from lexsubcon.substitution.training.adapter_training import Course, Lesson
from lexsubcon.substitution.training.calibration import fit_blend
from lexsubcon.substitution.training.folds import FOLDS, lemma_folds
from lexsubcon.substitution.training.loop import Schedule
from lexsubcon.substitution.training.swapping import swapped
from lexsubcon.workflow.job import Job

BATCH_SIZE, WARMUP = 16, 0.07
INSTANCES_PER_CHUNK = 32

logger = logging.getLogger(__name__)


def train_slot_encoder(job: Job, **settings: Any) -> None:
    train = adapter_training.train_slot_encoder
    _train(job, trained_slot.ROLE, train, trained_slot.score, **settings)


def train_proposer(job: Job, *, swaps: int, **settings: Any) -> None:
    def train(lessons: Sequence[Lesson], toolkit: Toolkit, course: Course) -> list[str]:
        common = vocabularies(toolkit)
        more = (new for e in lessons for new in swapped(e, swaps, common[e.instance.pos].rows))
        return adapter_training.train_proposer([*lessons, *more], toolkit, course)

    _train(job, proposer.ROLE, train, _proposal_scores, **settings)


def _train(
    job: Job,
    role: str,
    train: Callable[[Sequence[Lesson], Toolkit, Course], list[str]],
    score: Callable[[Sequence[Item], Toolkit], pl.DataFrame],
    *,
    window: int,
    held_out: int | None,
    rank: int,
    **schedule: Any,
) -> None:
    """The output `table` scores the candidates of the fold `held_out`, which is not trained on."""
    folds = dict(lemma_folds(job.table("instances"), FOLDS, "an adapter").rows())
    instances, adapter = job.instances(window), job.outputs["adapter"]
    lessons = _lessons(job, [each for each in instances if folds[each.id] != held_out], window)
    steps = Schedule(batch_size=BATCH_SIZE, warmup=WARMUP, dropout=False, **schedule)
    checkpoint = adapter.with_name("checkpoint.safetensors")
    precisions = train(lessons, job.toolkit, Course(steps, rank, adapter, checkpoint))
    job.toolkit.files = {**job.toolkit.files, f"adapters/{role}": adapter}
    candidates, unseen = job.table("candidates"), [e for e in instances if folds[e.id] == held_out]
    parts = [
        score(make_items(chunk, {"candidates": candidates}), job.toolkit)
        for chunk in chunks(unseen, INSTANCES_PER_CHUNK, f"{job.label}, held-out items")
    ]
    job.write(pl.concat(parts or [score_table([], [])]), trained_in=precisions)
    checkpoint.unlink(missing_ok=True)


def _lessons(job: Job, instances: Sequence[Instance], window: int) -> list[Lesson]:
    scored = job.table("candidates").join(job.table("learned"), on=KEYS, maintain_order="left")
    best_first = scored.sort("prune_score", descending=True, maintain_order=True)
    candidates = best_first.select(*KEYS, "score").rows_by_key("instance")
    gold, translated = dict(job.table("instances")["instance", "gold"].rows()), {}
    if "back_translation" in job.inputs:
        kept = job.table("back_translation").filter(status="kept").drop("status", "route")
        translated = kept.rows_by_key("instance", named=True, unique=True)
    lessons = []
    for instance in instances:
        votes = Counter[str]()
        for entry in gold[instance.id]:
            votes[entry["substitute"].strip().lower()] += entry["count"]
        lessons.append(lesson := Lesson(instance, dict(candidates[instance.id]), votes))
        if changes := translated.get(instance.id):
            lessons.append(replace(lesson, instance=replace(instance, **changes).window(window)))
    return lessons


def _proposal_scores(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    """In an ordinary run, the rule `pool` notes these."""
    scores: list[float] = []
    answers = proposer.propose([item.instance for item in items], toolkit)
    for item, proposals in zip(items, answers, strict=True):
        lemmas = [each.lemma for each in item.substitutions]
        words = vocabularies(toolkit)[item.instance.pos].look_up(lemmas, toolkit)
        scores += proposals.scores(words).tolist()
    return score_table(items, scores)


def adapters(
    job: Job,
    *,
    dataset: str,
    split: str,
    credit: str,
    weights: dict[str, float],
    settings: dict[str, Any],
) -> None:
    instances, scores = job.table("instances"), job.tables("held_out")
    candidates = job.table("candidates")
    labelled = candidates.with_columns(ranker_fitting.label(candidates, instances)["label"])
    for table in scores.values():
        labelled = labelled.join(table, on=KEYS, how="semi", maintain_order="left")
    unseen = instances.join(labelled, on="instance", how="semi", maintain_order="left")
    features = {"learned": job.table("learned"), **scores}
    alone, *blends = (
        fit_blend(unseen, labelled, features, {n: weights[n] for n in ("learned", *names)})
        for size in range(len(scores) + 1)
        for names in combinations(scores, size)
    )
    whole = provenance.merge(job.records[f"trainings/{n}"][TRAINED_BY[n]] for n in scores)
    record = AdapterRecord(
        trained_on={
            "credit": credit,
            "dataset": dataset,
            "split": split,
            "items": len(instances),
            "device": "+".join(whole["device"]),
            "precision": "+".join(whole["trained_in"]),
        },
        models={n: {role: whole["models"][role] for role in FEATURES[n].models} for n in scores},
        settings=settings,
        held_out={"items": len(unseen), "learned": alone.held_out},
        blends=blends,
    )
    for name in scores:
        with written_atomically(job.outputs[name]) as draft:
            shutil.copyfile(job.path(f"adapters/{name}"), draft)
    write_json(job.outputs["record"], record.model_dump())
    for blend in (alone, *blends):
        figures = ", ".join(f"{name} {value}" for name, value in blend.held_out.items())
        logger.info("%d held-out items, %s: %s", len(unseen), " + ".join(blend.weights), figures)
