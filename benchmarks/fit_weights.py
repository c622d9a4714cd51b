"""What each measure of a substitute's fit should cost: `python benchmarks/fit_weights.py`.

usable_words.tsv has six proposals for each of 500 items of LS07 trial and CoInCo dev. A language
model labelled whether each could stand in its sentence as it is. No person has checked the labels.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.config import load_config
from lexsubcon.core.queries import Target
from lexsubcon.io.manifest import read_manifest
from lexsubcon.substitution.confidence import log_odds
from lexsubcon.substitution.method import compute_tables
from lexsubcon.substitution.wording import leeway
from lexsubcon.substitution.wording.fitting import Form
from lexsubcon.substitution.wording.judging import SLOPES, choose_forms
from lexsubcon.substitution.wording.tagging import Tagger

LABELS = Path(__file__).with_name("usable_words.tsv")
SPLIT_OFF = re.compile(r" (?=n't|'[a-z]{1,2}\b|[,.;:?!%)])")


def as_written(row: dict, candidates: tuple[str, ...] = ()) -> Target:
    """The datasets' sentences are tokenised, and users' are not."""
    text, start, end = row["text"], row["start"], row["end"]
    left, right = (SPLIT_OFF.sub("", side) for side in (text[:start], text[end:]))
    whole = left + text[start:end] + right
    whole = whole[0].upper() + whole[1:]
    return Target(whole, len(left), len(left) + end - start, candidates=candidates)


def training_rows(name: str) -> list[dict]:
    dataset = read_manifest().datasets[name]
    return read_split(dataset.splits[dataset.training_split], dataset.encoding)


def measured() -> Iterator[dict]:
    config = load_config({})
    toolkit = open_toolkit(config)
    items = {(name, r["instance"]): r for name in ("ls07", "coinco") for r in training_rows(name)}
    labels = pl.read_csv(LABELS, separator="\t", infer_schema=False).fill_null("")
    tagger, blend = Tagger(toolkit), config.blend()
    for number, (name, instance, good, bad) in enumerate(labels.iter_rows()):
        words = tuple(filter(None, f"{good};{bad}".split(";")))
        (slot,) = tagger.tag({"": as_written(items[name, instance], words)})
        tables = compute_tables([slot.instance], toolkit, config, config.rating_features())
        read = tables["candidates"], tables["validation"]
        rated = log_odds(tables["candidates"], tables, blend).hstack(leeway.measures(*read))
        rated = rated.with_columns(leeway=leeway.leeway(*read))
        rows, usable = rated.rows_by_key("candidate", named=True, unique=True), good.split(";")
        cased = str.capitalize if slot.instance.start == 0 else str
        forms = {c: [Form(cased(word), slot.instance.tag)] for c, word in slot.typed.items()}
        for c, each in choose_forms(slot, forms, toolkit).items():
            known = {"item": number, "usable": slot.typed[c] in usable, **rows[c]}
            yield {**known, "shift": each.shift, **{key: each.excess(key) for key in SLOPES}}


def main() -> None:
    table = pl.DataFrame(measured(), infer_schema_length=None)
    in_use = {name: -slope for name, slope in SLOPES.items()} | leeway.WORTH
    inputs = table.select("odds", *in_use, constant=1).to_numpy().astype(float)
    signs = np.where(table["usable"], 1, -1)
    first = np.zeros(inputs.shape[1])
    found = minimize(lambda w: np.logaddexp(0, -signs * (inputs @ w)).mean(), first).x
    for name, weight in zip(in_use, found[1:], strict=False):
        print(f"{name}: fitted {weight / found[0]:.2f}, in use {in_use[name]}")
    for name, score in (
        ("unchecked", pl.col("odds")),
        ("checked", pl.col("odds") + pl.col("leeway") + pl.col("shift")),
    ):
        firsts = table.with_columns(score=score).sort("score").group_by("item").last()
        sure = firsts.filter(pl.col("score") >= 0)
        print(f"{name}: {firsts['usable'].mean():.1%} of first answers are usable, and", end=" ")
        print(f"{sure['usable'].mean():.1%} of the {len(sure)} with a confidence of 0.5 or more")


if __name__ == "__main__":
    main()
