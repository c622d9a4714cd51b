"""Applies a ranker: what each of its two models reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexsubcon.config.ranker import RankerFile
from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.ranker.trees import Trees
from lexsubcon.substitution.ranking import KEYS


class Ranker:
    def __init__(self, path: Path) -> None:
        stored = RankerFile.read(path)
        self.pruner, self.scorer = Trees(stored.pruner), Trees(stored.scorer)


def choose_candidates(
    instances: Sequence[Instance], pool: pl.DataFrame, toolkit: Toolkit, *, count: int
) -> pl.DataFrame:
    rows = pool_rows(pool)
    if "offered" in pool:  # the trained proposer's best words are never pruned
        offered = dict(pool["instance", "offered"].iter_rows())
        instances = [replace(e, offered=(*e.offered, *offered[e.id])) for e in instances]
    scores = toolkit.file("ranker", Ranker).pruner.log_odds(pruner_inputs(rows))
    return prune(instances, rows, scores, count)


def pool_rows(pool: pl.DataFrame) -> pl.DataFrame:
    """One row for each word of a wide pool: `instance`, `candidate`, `source` and `clues`."""
    clues = pool["clues"].struct.unnest()
    words = pool.select("instance", "words").explode("words").unnest("words")
    rows = words.select("instance", pl.col("lemma").alias("candidate"), "source")
    return rows.with_columns(clues.explode(clues.columns).to_struct("clues"))


def pruner_inputs(rows: pl.DataFrame) -> pl.DataFrame:
    return rows["clues"].struct.unnest()


def scorer_inputs(clues: pl.DataFrame, slot: pl.DataFrame) -> pl.DataFrame:
    """The clues beside the slot scores. Both have the candidates' rows, in order."""
    return clues.hstack(slot.drop(KEYS, strict=False).select(pl.all().name.prefix("slot_")))


def prune(
    instances: Sequence[Instance], rows: pl.DataFrame, scores: Floats, count: int
) -> pl.DataFrame:
    """The candidates: each pool's own best `count`, which are `kept`, and any listed words."""
    listed = {(each.id, lemma): bool(each.given) for each in instances for lemma in each.listed}
    marks = pl.Series([listed.get(key) for key in rows.select(KEYS).iter_rows()], dtype=pl.Boolean)
    own_score = pl.when(~pl.col("source").is_in(["given", "trained"])).then("prune_score")
    place = own_score.rank("ordinal", descending=True).over("instance")
    chosen = (
        rows.with_columns(prune_score=scores, given=marks)
        .with_columns(kept=(place <= count).fill_null(False))
        .filter(pl.col("kept") | pl.col("given").is_not_null())
        .with_columns(pl.col("given").fill_null(False))
    )
    tags = {instance.id: instance.tag for instance in instances}
    words = [inflect(lemma, tags[name]) for name, lemma in chosen.select(KEYS).iter_rows()]
    word = pl.Series("word", words, dtype=pl.String)
    return chosen.select(*KEYS, word, "source", "kept", "given", "prune_score", "clues")
