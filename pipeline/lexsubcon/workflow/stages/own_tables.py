"""A user's table as instances, and the same table with its substitutes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

import polars as pl

from lexsubcon.benchmark.datasets.own_table import read_table, row_id
from lexsubcon.benchmark.datasets.splits import subset
from lexsubcon.core.progress import chunks
from lexsubcon.core.queries import Target
from lexsubcon.core.schemas import INSTANCES, as_instances
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.io.user_tables.formats import UserFile
from lexsubcon.io.user_tables.reading import open_rows
from lexsubcon.lexicon.expressions import Expressions
from lexsubcon.lexicon.readings import candidate_lemma
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE, one_pass
from lexsubcon.substitution.ranking import KEYS, by_instance, is_ranked
from lexsubcon.substitution.suggestions import Suggestion
from lexsubcon.substitution.wording.answer_files import Answer, write_answers
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.presenting import present
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.tagging import tag, with_implied_pos
from lexsubcon.substitution.wording.wording import Wording, Wordings
from lexsubcon.workflow.job import Job

ROWS_WORDED_AT_ONCE = 1024
WORDS = pl.List(pl.String)
ASKED: dict[str, Any] = {"given": WORDS, "typed": WORDS, "is_form_given": pl.Boolean()}
SCHEMA = pl.Schema([*INSTANCES.items(), *ASKED.items()])
WORDING = pl.Struct({"candidate": pl.String, "word": pl.String, "confidence": pl.Float64})
WORDINGS: dict[str, Any] = {
    "instance": pl.String,
    "warning": pl.String,
    "wordings": pl.List(WORDING),
}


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
    model, wordnet = one_pass(job.toolkit), job.toolkit.wordnet
    for names in chunks(list(targets), TARGETS_AT_ONCE, job.label):
        own = [with_implied_pos(targets[name], wordnet) for name in names]
        for each in zip(names, own, model.predict(own), strict=True):
            yield tag(*each, wordnet)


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
        "is_form_given": slot.is_form_given,
    }


def as_slots(table: pl.DataFrame) -> list[Slot]:
    rows = zip(as_instances(table), table["typed"], table["is_form_given"], strict=True)
    return [
        Slot(each, dict(zip(each.given, typed, strict=True)), is_british(each.text), is_form_given)
        for each, typed, is_form_given in rows
    ]


def wording(job: Job) -> None:
    """A row for each instance. A proposal that is screened out has no wording."""
    instances, wordnet = job.table("instances"), job.toolkit.wordnet
    slots = as_slots(instances[slice(*job.bounds(len(instances)))])
    model, candidates = one_pass(job.toolkit), job.table("candidates")
    lemmas = candidates.filter(is_ranked(candidates))[KEYS].rows_by_key("instance")
    screen, expressions = Screen(wordnet), Expressions(wordnet, model.table.set_phrases)
    rows = []
    for chunk in chunks(slots, TARGETS_AT_ONCE, job.label):
        predictions = model.predict([slot.instance for slot in chunk])
        for slot, prediction in zip(chunk, predictions, strict=True):
            name, own = slot.instance.id, Wordings(slot, prediction, screen, expressions)
            found = ((lemma, own.of(lemma)) for (lemma,) in lemmas.get(name, ()))
            worded = [{"candidate": lemma, **each._asdict()} for lemma, each in found if each]
            rows.append({"instance": name, "warning": own.warning, "wordings": worded})
    job.write(pl.DataFrame(rows, schema=WORDINGS))


def suggestions(
    slots: Sequence[Slot],
    ranking: pl.DataFrame,
    wordings: pl.DataFrame,
    weights: Mapping[str, float],
    simpler: bool = False,
) -> Iterator[Suggestion]:
    ranked = by_instance(_rows_of(slots, ranking), weights)
    rows = rows_by_instance(_rows_of(slots, wordings))
    for slot in slots:
        (row,), own = rows[slot.instance.id], ranked.get(slot.instance.id, ())
        worded = {e["candidate"]: Wording(e["word"], e["confidence"]) for e in row["wordings"]}
        yield present(slot, own, worded.get, row["warning"], simpler=simpler)


def _rows_of(slots: Sequence[Slot], table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.col("instance").is_in([each.instance.id for each in slots]))


def substitutes(job: Job, *, weights: dict[str, float]) -> None:
    source = open_rows(job.path("texts"))
    slots = {each.instance.id: each for each in as_slots(job.table("instances"))}
    ranking, wordings = job.table("ranking"), job.table("wordings")

    def answers() -> Iterator[Answer]:
        rows = (row for row in source.rows() if row_id(row) in slots)
        while chunk := list(islice(rows, ROWS_WORDED_AT_ONCE)):
            wanted = [slots[row_id(row)] for row in chunk]
            found = suggestions(wanted, ranking, wordings, weights)
            yield from zip(chunk, found, strict=True)

    for path in job.outputs.values():
        write_answers(answers(), source, UserFile.at(path))
