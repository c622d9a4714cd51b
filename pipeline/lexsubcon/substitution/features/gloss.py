"""The gloss score: how alike the target's and the candidate's definitions are (equation 5)."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table
from lexsubcon.substitution.glosses import embed_glosses
from lexsubcon.substitution.senses import choose_senses


def score(
    items: Sequence[Item], toolkit: Toolkit, *, sense_method: str, context: str
) -> pl.DataFrame:
    targets = [_target_sense(item, toolkit) for item in items for _ in item.substitutions]
    substitutions = [
        each if context == "substituted" else replace(item.instance, lemma=each.lemma)
        for item in items
        for each in item.substitutions
    ]
    candidates = choose_senses(substitutions, toolkit, sense_method)
    senses = [sense for sense in targets + candidates if sense]
    vectors = embed_glosses(senses, toolkit, "gloss_encoder")
    scores = [
        float(vectors[target.gloss] @ vectors[candidate.gloss]) if target and candidate else 0.0
        for target, candidate in zip(targets, candidates, strict=True)
    ]
    names = pl.Series([sense.name if sense else None for sense in candidates], dtype=pl.String)
    return score_table(items, scores, sense=names)


def _target_sense(item: Item, toolkit: Toolkit) -> Synset | None:
    (pool,) = item.tables["pool"]
    return toolkit.wordnet.synset(pool["senses"][0]["synset"]) if pool["senses"] else None
