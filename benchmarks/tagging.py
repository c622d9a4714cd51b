"""How often `suggest` finds a target's part of speech and lemma.

Run `python benchmarks/tagging.py DATASET`, for that dataset's training split.
"""

import sys

import polars as pl

from lexsubcon import Query, Substituter
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.io.manifest import read_manifest


def main(name: str = "coinco") -> None:
    dataset = read_manifest().datasets[name]
    split = dataset.splits[dataset.training_split]
    rows = read_split(split.model_copy(update={"not_for_training": None}), dataset.encoding)
    trainable = {row["instance"] for row in read_split(split, dataset.encoding)}
    queries = (Query(row["text"], start=row["start"], end=row["end"]) for row in rows)
    answers = Substituter().suggest_many(queries, top=1, return_errors=True)
    table = pl.DataFrame(
        {
            "may be trained on": row["instance"] in trainable,
            "part of speech": getattr(found, "pos", None) == row["pos"],
            "lemma": getattr(found, "lemma", None) == row["lemma"],
        }
        for row, found in zip(rows, answers, strict=True)
    )
    print(table.group_by("may be trained on").agg(pl.all().mean() * 100, targets=pl.len()))


if __name__ == "__main__":
    main(*sys.argv[1:])
