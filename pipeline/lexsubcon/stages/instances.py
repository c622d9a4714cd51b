"""Sentence files and gold files -> the instances that have gold answers."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from lexsubcon.datasets.download import fetch
from lexsubcon.datasets.manifest import Split
from lexsubcon.datasets.semeval import read_gold, read_sentences
from lexsubcon.datasets.swords_overlap import overlapping_ids
from lexsubcon.errors import LexSubConError
from lexsubcon.lexicon.inflection import infer_tag
from lexsubcon.stages.job import Job

SCHEMA = pl.Schema(
    {
        "instance": pl.String(),
        "key": pl.String(),
        "text": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "lemma": pl.String(),
        "pos": pl.String(),
        "tag": pl.String(),
        "gold": pl.List(pl.Struct({"substitute": pl.String, "count": pl.Int64})),
    }
)


def run(job: Job) -> None:
    rows = read_splits(job.settings)
    kept = subset((row["instance"] for row in rows), job.settings["limit"])
    job.write(pl.DataFrame([row for row in rows if row["instance"] in kept], schema=SCHEMA))


def subset(names: Iterable[str], limit: int | None) -> set[str]:
    """Ordering by a hash gives the same subset everywhere, and a larger limit only adds to it."""
    return set(sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())[:limit])


def read_splits(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    splits = map(Split.model_validate, settings["splits"])
    return [row for split in splits for row in read_split(split, settings["encoding"])]


def read_split(split: Split, encoding: str) -> list[dict[str, Any]]:
    sentence_file = fetch(split.sentences, lambda path: read_sentences(path, encoding))
    gold_file = fetch(split.gold, lambda path: read_gold(path, encoding))
    gold = read_gold(gold_file, encoding)
    barred = overlapping_ids(split.not_for_training) if split.not_for_training else set()
    rows = [
        {
            "instance": identifier,
            **asdict(each),
            "tag": infer_tag(each.text, each.start, each.end, each.lemma, each.pos),
            "gold": [{"substitute": word, "count": count} for word, count in gold[identifier]],
        }
        for identifier, each in read_sentences(sentence_file, encoding).items()
        if identifier in gold and identifier not in barred
    ]
    if not rows:
        raise LexSubConError(f"{gold_file} has none of the ids in {sentence_file}")
    return rows
