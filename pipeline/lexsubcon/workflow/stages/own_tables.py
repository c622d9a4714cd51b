"""A user's table as instances, and the same table with its substitutes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

import polars as pl

from lexsubcon.benchmark.datasets.own_table import read_table, row_id
from lexsubcon.benchmark.datasets.splits import subset
from lexsubcon.config.adapters import Blend
from lexsubcon.core.progress import chunks
from lexsubcon.core.queries import Target
from lexsubcon.core.schemas import INSTANCES, as_instances
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.lexicon.expressions import Expressions
from lexsubcon.lexicon.readings import candidate_lemma
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.wording.answer_files import Answer, write_answers
from lexsubcon.substitution.wording.checking import Checker
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.presenting import present
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.tagging import Tagger
from lexsubcon.workflow.job import Job

ROWS_TAGGED_AT_ONCE = 128
ROWS_WORDED_AT_ONCE = 1024
WORDS = pl.List(pl.String)
SCHEMA = pl.Schema({**INSTANCES, "given": WORDS, "typed": WORDS, "other_tags": WORDS})


def tagging(job: Job, *, only_labelled: bool, limit: int | None) -> None:
    entries = read_table(job.path("texts"))
    names = [name for name, each in entries.items() if each.gold or not only_labelled]
    kept = subset(names, limit)
    slots = tagged(job, {name: entries[name].target for name in names if name in kept})
    wordnet = job.toolkit.wordnet
    rows = [
        slot_row(each, _lemmas(entries[each.instance.id].gold, each, wordnet)) for each in slots
    ]
    job.write(pl.DataFrame(rows, schema=SCHEMA))


def tagged(job: Job, targets: Mapping[str, Target]) -> Iterator[Slot]:
    tagger = Tagger(job.toolkit)
    for chunk in chunks(list(targets), ROWS_TAGGED_AT_ONCE, job.label):
        yield from tagger.tag({name: targets[name] for name in chunk})


def _lemmas(gold: Mapping[str, int] | None, slot: Slot, wordnet: WordNet) -> Counter[str]:
    lemmas: Counter[str] = Counter()
    for word, count in (gold or {}).items():
        lemmas[candidate_lemma(word, slot.instance.pos, slot.instance.tag, wordnet)] += count
    return lemmas


def slot_row(slot: Slot, gold: Counter[str]) -> dict[str, Any]:
    each = slot.instance
    return {
        **asdict(each),
        "instance": each.id,
        "key": f"{each.lemma.replace(':', '')}.{each.pos}",  # :: ends a key in prediction files
        "gold": [{"substitute": word, "count": n} for word, n in gold.most_common()] or None,
        "given": list(slot.typed),
        "typed": list(slot.typed.values()),
        "other_tags": list(slot.other_tags),
    }


def as_slots(table: pl.DataFrame) -> list[Slot]:
    rows = zip(as_instances(table), table["other_tags"], table["typed"], strict=True)
    return [
        Slot(each, tuple(tags), dict(zip(each.given, typed, strict=True)), is_british(each.text))
        for each, tags, typed in rows
    ]


def check_fit(job: Job, *, blend: Blend | None) -> None:
    instances, wordnet = job.table("instances"), job.toolkit.wordnet
    slots = as_slots(instances[slice(*job.bounds(len(instances)))])
    checker = Checker(job.toolkit, Screen(wordnet), Expressions(wordnet))
    candidates, features = job.table("candidates"), job.tables("features")
    parts = (
        checker.check(chunk, _rows_of(chunk, candidates), features, blend)
        for chunk in chunks(slots, ROWS_TAGGED_AT_ONCE, job.label)
    )
    job.write(pl.concat(parts))


def _rows_of(slots: Sequence[Slot], table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.col("instance").is_in([each.instance.id for each in slots]))


def substitutes(job: Job, *, weights: dict[str, float], standardise: bool) -> None:
    source = open_rows(job.path("texts"))
    slots = {each.instance.id: each for each in as_slots(job.table("instances"))}
    ranking, checks = job.table("ranking"), job.table("checks")

    def answers() -> Iterator[Answer]:
        rows = (row for row in source.rows() if row_id(row) in slots)
        while chunk := list(islice(rows, ROWS_WORDED_AT_ONCE)):
            wanted = [slots[row_id(row)] for row in chunk]
            ranked, checked = _rows_of(wanted, ranking), _rows_of(wanted, checks)
            found = present(wanted, ranked, checked, weights, standardise)
            yield from zip(chunk, found, strict=True)

    for path in job.outputs.values():
        write_answers(answers(), source, UserFile.at(path))
