"""A user's table as instances, and the same table with its substitutes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

import polars as pl

from lexsubcon.benchmark.datasets.own_table import read_table, row_id
from lexsubcon.benchmark.datasets.splits import subset
from lexsubcon.core.progress import chunks
from lexsubcon.core.schemas import INSTANCES, as_instances
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.lexicon.readings import candidate_lemma
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.wording.answer_files import Answer, write_answers
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.presenting import present, with_confidence
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.workflow.job import Job

ROWS_TAGGED_AT_ONCE = 128
ROWS_WORDED_AT_ONCE = 1024
WORDS = pl.List(pl.String)
SCHEMA = pl.Schema({**INSTANCES, "given": WORDS, "typed": WORDS, "be": pl.String()})


def tagging(job: Job, *, only_labelled: bool, limit: int | None) -> None:
    from lexsubcon.substitution.wording.tagging import Tagger  # loads torch

    entries = read_table(job.path("texts"))
    names = [name for name, each in entries.items() if each.gold or not only_labelled]
    kept = subset(names, limit)
    tagger = Tagger(job.toolkit)
    rows = [
        _row(slot, entries[slot.instance.id].gold, job.toolkit.wordnet)
        for chunk in chunks(
            [name for name in names if name in kept], ROWS_TAGGED_AT_ONCE, job.label
        )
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


def substitutes(job: Job, *, weights: dict[str, float]) -> None:
    source, table = open_rows(job.path("texts")), job.table("instances")
    slots = {
        each.id: Slot(each, be, dict(zip(each.given, typed, strict=True)))
        for each, (be, typed) in zip(as_instances(table), table["be", "typed"].rows(), strict=True)
    }
    learned = job.table("learned") if "learned" in job.inputs else None
    ranking, wordnet = with_confidence(job.table("ranking"), learned), job.toolkit.wordnet

    def answers() -> Iterator[Answer]:
        rows = (row for row in source.rows() if row_id(row) in slots)
        while chunk := list(islice(rows, ROWS_WORDED_AT_ONCE)):
            names = list(map(row_id, chunk))
            ranked = ranking.filter(pl.col("instance").is_in(names))
            wanted = [slots[name] for name in names]
            found = present(wanted, ranked, weights, wordnet, Screen(wordnet))
            yield from zip(chunk, found, strict=True)

    for path in job.outputs.values():
        write_answers(answers(), source, UserFile.at(path))
