"""The items and their candidates, packed for the page to rank again."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from lexsubcon.benchmark.evaluation.reference import LemmaReference
from lexsubcon.benchmark.report.judgements import judge
from lexsubcon.core.instances import Instance

WORDS_SHOWN = 50  # on each side of the target


def describe_items(
    instances: Sequence[Instance],
    gold: pl.Series,
    rows: pl.DataFrame,
    features: Sequence[str],
    reference: LemmaReference,
) -> dict[str, Any]:
    """Rows are grouped by item, and a tie goes to the earlier one."""
    listed = dict(rows.group_by("instance").agg("candidate").iter_rows())
    candidates = {each.id: listed.get(each.id, []) for each in instances}
    totals, marks = judge(candidates, reference)
    words = rows["candidate"].unique().sort()
    items = [
        {
            "id": each.id,
            "pos": each.pos,
            "lemma": each.lemma,
            "text": [each.left, each.target, each.right],
            "gold": [list(entry.values()) for entry in entries or ()],
            "size": len(candidates[each.id]),
            **totals.get(each.id, {}),
        }
        for each, entries in zip(
            (whole.window(WORDS_SHOWN) for whole in instances), gold.to_list(), strict=True
        )
    ]
    return {
        "items": items,
        "words": words.to_list(),
        "wordOfRow": _packed(rows["candidate"].rank("dense").to_numpy() - 1, "<u4"),
        # In full precision, so that the page's order is the workflow's.
        "terms": [_packed(rows[name].to_numpy(), "<f8") for name in features],
        "marks": marks,
    }


def _packed(values: ArrayLike, layout: str) -> str:
    return base64.b64encode(np.asarray(values, layout).tobytes()).decode()
