"""A user's table -> instances, with the lemmas, parts of speech and forms that it leaves out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from lexsubcon.datasets.own_table import read_table
from lexsubcon.datasets.splits import subset
from lexsubcon.lexicon.readings import candidate_lemma
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.progress import chunks
from lexsubcon.stages import instances
from lexsubcon.stages.job import Job
from lexsubcon.suggesting.fitting import Slot
from lexsubcon.suggesting.tagging import Tagger

ROWS_PER_CHUNK = 128
WORDS = pl.List(pl.String)
SCHEMA = pl.Schema({**instances.SCHEMA, "given": WORDS, "typed": WORDS, "be": pl.String()})


def run(job: Job) -> None:
    entries = read_table(job.inputs["table"][0])
    names = [name for name, each in entries.items() if each.gold or not job.settings["labelled"]]
    kept = subset(names, job.settings["limit"])
    tagger = Tagger(job.toolkit)
    rows = [
        _row(slot, entries[slot.instance.id].gold, job.toolkit.wordnet)
        for chunk in chunks([name for name in names if name in kept], ROWS_PER_CHUNK, job.label)
        for slot in tagger.tag({name: entries[name].target for name in chunk})
    ]
    job.write(pl.DataFrame(rows, schema=SCHEMA))


def _row(slot: Slot, gold: Mapping[str, int] | None, wordnet: WordNet) -> dict[str, Any]:
    each = slot.instance
    lemmas: Counter[str] = Counter()
    for word, count in (gold or {}).items():
        lemmas[candidate_lemma(word, each.pos, each.tag, wordnet)] += count
    return {
        **asdict(each),
        "instance": each.id,
        "key": f"{each.lemma.replace(':', '')}.{each.pos}",  # :: ends a key in prediction files
        "gold": [{"substitute": word, "count": n} for word, n in lemmas.most_common()] or None,
        "given": list(slot.typed),
        "typed": list(slot.typed.values()),
        "be": slot.be,
    }
