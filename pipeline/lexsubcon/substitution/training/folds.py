"""Folds by lemma, so that a held-out item's target word was never trained on."""

import polars as pl

from lexsubcon.core.errors import LexSubConError

FOLDS = 4  # of the ranker and the adapters


def lemma_folds(instances: pl.DataFrame, count: int, purpose: str) -> pl.DataFrame:
    """Each `instance` with its `fold`, from 0."""
    if (lemmas := instances["lemma"].n_unique()) < count:
        raise LexSubConError(
            f"{purpose} needs {count} or more target lemmas, but there are {lemmas}"
        )
    return instances.select("instance", fold=pl.col("lemma").rank("dense") % count)
