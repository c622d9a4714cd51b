"""The entailment score: how unlikely the new sentence is to contradict the old, as -log p."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, contenders_table

CONTENDERS = 5
WINDOW = 6


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    """A pass for each candidate is slow, so only the best by `learned` and given ones get one.

    The others take the lowest score of those best, and so stay behind them.
    """
    classifier = toolkit.fast_model("entailment", PairClassifier)
    label = classifier.label("contradiction")
    parts = []
    for item in items:
        rows, learned = item.tables["candidates"], item.tables["learned"]
        proposed = [place for place, row in enumerate(rows) if row["kept"] or not row["given"]]
        best = sorted(proposed, key=lambda place: -learned[place]["score"])[:CONTENDERS]
        asked = sorted({*best, *(place for place, row in enumerate(rows) if row["given"])})
        old = item.instance.window(WINDOW)
        pairs = [(old.text, old.left + rows[place]["word"] + old.right) for place in asked]
        found = dict(zip(asked, classifier.log_probabilities(pairs, label), strict=True))
        worst = max(found[place] for place in best)
        scores = np.array([-found.get(place, worst) for place in range(len(rows))])
        parts.append((scores, np.where(np.isin(range(len(rows)), best), scores, -worst)))
    return contenders_table(items, parts)
