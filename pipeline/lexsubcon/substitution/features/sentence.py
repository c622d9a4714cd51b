"""The sentence score: how little a candidate changes the sentence's embedding (section 3.3)."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    pairs = [(item.instance.text, each.text) for item in items for each in item.substitutions]
    encoder = toolkit.fast_model("finetuned_encoder", SentenceEncoder)
    vectors = encoder.embed([text for pair in pairs for text in pair])
    return score_table(items, [float(vectors[old] @ vectors[new]) for old, new in pairs])
