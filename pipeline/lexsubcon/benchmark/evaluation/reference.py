"""What answers are scored against: a split of a benchmark, or one gold file."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar

import polars as pl

from lexsubcon.benchmark.datasets import semeval, swords, tsar
from lexsubcon.benchmark.datasets.splits import read_split, subset, tsar_items
from lexsubcon.core.schemas import INSTANCES, as_instances
from lexsubcon.io.downloads import fetch
from lexsubcon.io.files import sha256
from lexsubcon.io.line_reader import MAX_FILE_MEGABYTES, parse_lines
from lexsubcon.io.manifest import Dataset, Split, read_manifest
from lexsubcon.metrics import summary
from lexsubcon.metrics.semeval import Answers, Gold
from lexsubcon.metrics.swords import DEPTH, Lemmatise, Target, distinct_answers, f_at_10
from lexsubcon.metrics.tally import Tally
from lexsubcon.metrics.tsar import Item, simplification

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SemEvalReference:
    lemmas: Mapping[str, str]  # by id
    gold: Gold
    parts_of_speech: Mapping[str, str | None] = field(default_factory=dict)
    has_chosen_split: bool = True  # a gold file doesn't say which of its items are meant
    kinds: ClassVar = ("best", "oot", "ranked")

    def tally(self, answers: Mapping[str, Answers]) -> dict[str, Tally]:
        """`answers` has what each kind of prediction file holds."""
        return summary.tally(self.gold, **answers)


@dataclass(frozen=True)
class SwordsReference:
    lemmas: Mapping[str, str]
    targets: Mapping[str, Target]
    kinds: ClassVar = ("swords",)

    def tally(self, answers: Mapping[str, Answers]) -> dict[str, Tally]:
        given, lemmatise = answers["swords"], lemmatiser()
        lists = (
            distinct_answers(target, given[name], lemmatise)
            for name, target in self.targets.items()
            if name in given
        )
        if short := sum(len(each) < DEPTH for each in lists):
            logger.warning("%d targets have fewer than %d distinct answers", short, DEPTH)
        return f_at_10(self.targets, given, lemmatise)


@dataclass(frozen=True)
class TsarReference:
    items: Mapping[str, Item]
    kinds: ClassVar = ("tsar",)

    @property
    def lemmas(self) -> dict[str, str]:
        """The files have no lemmas, so the words stand in for them."""
        return {name: item.word.lower() for name, item in self.items.items()}

    def tally(self, answers: Mapping[str, Answers]) -> dict[str, Tally]:
        return simplification(self.items, answers["tsar"])


LemmaReference = SemEvalReference | SwordsReference  # those that score a ranking's lemmas
Reference = LemmaReference | TsarReference


def dataset_reference(dataset: Dataset, split: str, limit: int | None) -> Reference:
    splits = dataset.splits_of(split)
    if dataset.format == "tsar":
        return TsarReference(tsar_items(splits, limit))
    rows = [row for each in splits for row in read_split(each, dataset.encoding)]
    kept = subset((row["instance"] for row in rows), limit)
    instances = pl.DataFrame([row for row in rows if row["instance"] in kept], schema=INSTANCES)
    return run_reference(instances, splits if dataset.is_swords else [])


def run_reference(instances: pl.DataFrame, swords_splits: Sequence[Split]) -> LemmaReference:
    """From a run's instances table, which lacks only SWORDS' ratings."""
    lemmas = dict(instances["instance", "lemma"].iter_rows())
    if swords_splits:
        return swords_reference(swords_splits, lemmas)
    gold = summary.gold_from_rows(instances["instance", "gold"].rows())
    return SemEvalReference(lemmas, gold, dict(instances["instance", "pos"].iter_rows()))


def tsar_reference(instances: pl.DataFrame) -> TsarReference:
    gold = summary.gold_from_rows(instances["instance", "gold"].rows())
    read = as_instances(instances)
    return TsarReference({e.id: Item(e.text, e.target, Counter(dict(gold[e.id]))) for e in read})


def swords_reference(splits: Iterable[Split], lemmas: Mapping[str, str]) -> SwordsReference:
    """The targets that `lemmas` names."""
    read = (swords.read_targets(fetch(split.gold)) for split in splits)
    targets = {name: target for each in read for name, target in each.items() if name in lemmas}
    return SwordsReference(lemmas, targets)


def file_reference(path: Path) -> Reference:
    if path.suffix.lower() in (".json", ".gz"):
        targets = swords.read_targets(path)
        return SwordsReference({name: each.lemma for name, each in targets.items()}, targets)
    encoding = _declared_encoding(path) or "utf-8-sig"
    first = next((line for _, line in parse_lines(path, str.strip, encoding)), "")
    if "\t" in first and "::" not in first:
        return TsarReference(tsar.read_items(path))
    keys = semeval.read_gold_keys(path, encoding)
    lemmas = {name: lemma for name, (lemma, _) in keys.items()}
    parts_of_speech = {name: pos for name, (_, pos) in keys.items()}
    gold = semeval.read_gold(path, encoding)
    return SemEvalReference(lemmas, gold, parts_of_speech, has_chosen_split=False)


def _declared_encoding(path: Path) -> str | None:
    """The published gold files are not UTF-8, and the manifest knows them by checksum."""
    if not path.is_file() or path.stat().st_size > MAX_FILE_MEGABYTES * 10**6:
        return None  # the reader names the cause
    declared = {
        split.gold.sha256: dataset.encoding
        for dataset in read_manifest().datasets.values()
        for split in dataset.splits.values()
    }
    return declared.get(sha256(path))


@cache
def lemmatiser() -> Lemmatise:
    # NLTK is slow to import, and only SWORDS needs it.
    from lexsubcon.lexicon.wordnet_download import fetch_wordnet
    from lexsubcon.lexicon.wordnet_reader import open_reader

    return cache(open_reader(fetch_wordnet()).lemmatise)
