"""How often the tagger finds a target's part of speech and lemma.

Run `python benchmarks/tagging.py DATASET`, for that dataset's training split.
"""

import sys

import polars as pl

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.config import load_config
from lexsubcon.core.queries import Target
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon.readings import readings
from lexsubcon.substitution.wording.tagging import Tagger

BATCH = 512


def main(name: str = "coinco") -> None:
    dataset = read_manifest().datasets[name]
    split = dataset.splits[dataset.training_split].model_copy(update={"not_for_training": None})
    table = pl.DataFrame(read_split(split, dataset.encoding))
    toolkit = open_toolkit(load_config({}))
    tagger, marks = Tagger(toolkit), []
    for batch in table.iter_slices(BATCH):
        spans = batch["instance", "text", "start", "end"].iter_rows()
        slots = tagger.tag({identifier: Target(*span) for identifier, *span in spans})
        for slot, (lemma, pos) in zip(slots, batch["lemma", "pos"].iter_rows(), strict=True):
            found, options = slot.instance, readings(slot.instance.target, toolkit.wordnet)
            commonest = max(options, key=options.__getitem__)
            marks.append((found.pos == pos, found.lemma == lemma, commonest.pos == pos))
    columns = ["part of speech", "lemma", "part of speech, without context"]
    shares = pl.DataFrame(marks, schema=columns, orient="row").mean().row(0, named=True)
    print(f"{name} {dataset.training_split}, {len(marks)} targets")
    for column, share in shares.items():
        print(f"{column}: {share:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
