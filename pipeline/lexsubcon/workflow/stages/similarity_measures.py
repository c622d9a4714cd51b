"""Rated pairs of words, and each source's measures of them."""

import logging
import statistics
from dataclasses import asdict

import polars as pl

from lexsubcon.benchmark.datasets.cosimlex import fetch_cosimlex
from lexsubcon.benchmark.datasets.simlex import pair_key, read_simlex
from lexsubcon.benchmark.datasets.splits import subset
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import Target
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.core.vectors import Floats
from lexsubcon.io.downloads import fetch
from lexsubcon.io.manifest import DataFile
from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.similarity.overlaps import sense_overlap, substitute_overlap, substitute_profile
from lexsubcon.similarity.pair_table import KEYS, as_contexts, as_pairs, as_table
from lexsubcon.substitution.glosses import embed_glosses
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE, one_pass
from lexsubcon.substitution.senses import rank_senses
from lexsubcon.workflow.job import Function, Job
from lexsubcon.workflow.stages.own_tables import tagged

PROFILED_LEMMAS = 300

logger = logging.getLogger(__name__)


def word_pairs(job: Job, *, files: list[tuple[str, DataFile]], limit: int | None) -> None:
    parts = []
    for language, file in files:
        rated = fetch_cosimlex(file)
        kept = subset(map(str, range(len(rated))), limit)
        parts.append(as_table(language, rated).filter(pl.col("pair").is_in(list(map(int, kept)))))
    job.write(pl.concat(parts))


def simlex(job: Job, *, language: str, file: DataFile, layout: str) -> None:
    path, scores = file.path, read_simlex(fetch(file), layout)
    table = job.table("pairs").filter(language=language)
    keys = list(map(pair_key, table["lemmas"].to_list()))
    missing = sum(key not in scores for key in keys[::2])
    if missing == len(keys) // 2:
        raise LexSubConError(f"{path} has none of the pairs: is it for the language {language}?")
    if missing:
        logger.warning("lexsubcon: warning: %s lacks %d pairs, which get its mean", path, missing)
    mean = statistics.fmean(scores.values())
    found = pl.Series("score", [scores.get(key, mean) for key in keys])
    job.write(table.select(*KEYS, found), missing={language: missing})


def pair_measures(
    job: Job, *, measure: Function, languages: list[str], options: dict[str, str]
) -> None:
    parts = []
    for language in languages:
        table = job.table("pairs").filter(language=language)
        columns = measure(as_pairs(table), language, job.toolkit, **options)
        parts.append(table.select(KEYS).hstack(pl.DataFrame(columns).cast(pl.Float64)))
    job.write(pl.concat(parts))


def pair_targets(job: Job) -> None:
    contexts = as_contexts(job.table("pairs").filter(language="en"))
    targets = [Target(each.text, *span) for each in contexts for span in each.spans]
    slots = tagged(job, {str(number): each for number, each in enumerate(targets)})
    rows = [{**asdict(slot.instance), "instance": slot.instance.id} for slot in slots]
    job.write(pl.DataFrame(rows, schema=INSTANCES))


def overlaps(job: Job, *, sense_method: str) -> None:
    profiles, senses = [], []
    for words in job.instance_chunks(None, TARGETS_AT_ONCE):
        profiles += [
            substitute_profile(word.lemma, prediction.proposals(word.tag, PROFILED_LEMMAS))
            for word, prediction in zip(words, one_pass(job.toolkit).predict(words), strict=True)
        ]
        senses += _gloss_vectors(rank_senses(words, job.toolkit, sense_method), job.toolkit)
    found = {
        "substitutes": list(map(substitute_overlap, profiles[::2], profiles[1::2])),
        "senses": list(map(sense_overlap, senses[::2], senses[1::2])),
    }
    job.write(job.table("pairs").filter(language="en").select(KEYS).hstack(pl.DataFrame(found)))


def _gloss_vectors(
    ranked: list[list[tuple[Synset, float]]], toolkit: Toolkit
) -> list[list[tuple[Floats, float]]]:
    vectors = embed_glosses([synset for row in ranked for synset, _ in row], toolkit, "senses")
    return [[(vectors[synset.gloss], share) for synset, share in row] for row in ranked]
