"""The model as a source of candidates and as the feature `one_pass`, in the workflow's tables."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import POOL, best_lemmas
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features.items import Item, score_table
from lexsubcon.substitution.one_pass.model import one_pass

SOURCE = "one_pass"
CANDIDATES = pl.Schema(
    dict.fromkeys(("instance", "candidate", "word", "source"), pl.String())
    | dict.fromkeys(("kept", "given"), pl.Boolean())
)


def build_pool(instances: Sequence[Instance], toolkit: Toolkit, *, count: int) -> pl.DataFrame:
    rows = []
    for instance, prediction in zip(instances, one_pass(toolkit).predict(instances), strict=True):
        proposals = prediction.proposals(instance.tag, count).items()
        words = [{"lemma": w, "source": SOURCE, "log_probability": own} for w, own in proposals]
        rows.append({"instance": instance.id, "senses": [], "words": words})
    return pl.DataFrame(rows, schema=POOL)


def choose_candidates(
    instances: Sequence[Instance], pool: pl.DataFrame, toolkit: Toolkit, *, count: int
) -> pl.DataFrame:
    """The proposals, which are `kept`, and any listed words."""
    proposed, rows = best_lemmas(pool, count), []
    for each in instances:
        for lemma in dict.fromkeys([*proposed[each.id], *each.listed]):
            kept, word = lemma in proposed[each.id], inflect(lemma, each.tag)
            rows.append(
                (each.id, lemma, word, SOURCE if kept else "given", kept, lemma in each.given)
            )
    return pl.DataFrame(rows, schema=CANDIDATES, orient="row")


def score(items: Sequence[Item], toolkit: Toolkit) -> pl.DataFrame:
    """The log-probability of each candidate's likeliest form."""
    predictions = one_pass(toolkit).predict([item.instance for item in items]) if items else []
    scores = [
        (prediction.chosen_form if each.lemma in each.given else prediction.best_form)(
            each.lemma, each.tag
        )[1]
        for item, prediction in zip(items, predictions, strict=True)
        for each in item.substitutions
    ]
    return score_table(items, scores)
