"""Rated pairs and one language's SimLex -> each pair's score out of context."""

import logging
import statistics
from collections.abc import Mapping
from typing import Any

import polars as pl

from lexsubcon.datasets.download import fetch
from lexsubcon.datasets.manifest import DataFile
from lexsubcon.datasets.simlex import pair_key, read_simlex
from lexsubcon.errors import LexSubConError
from lexsubcon.similarity.pair_table import KEYS
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    language, path = job.settings["language"], job.settings["file"]["path"]
    scores, table = read_source(job.settings), job.table("pairs").filter(language=language)
    keys = list(map(pair_key, table["lemmas"].to_list()))
    missing = sum(key not in scores for key in keys[::2])
    if missing == len(keys) // 2:
        raise LexSubConError(f"{path} has none of the pairs: is it for the language {language}?")
    if missing:
        logger.warning("lexsubcon: warning: %s lacks %d pairs, which get its mean", path, missing)
    mean = statistics.fmean(scores.values())
    found = pl.Series("score", [scores.get(key, mean) for key in keys])
    job.write(table.select(*KEYS, found), missing={language: missing})


def read_source(settings: Mapping[str, Any]) -> dict[frozenset[str], float]:
    return read_simlex(fetch(DataFile(**settings["file"])), settings["layout"])
