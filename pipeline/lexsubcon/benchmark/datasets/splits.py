"""A benchmark's splits as rows of an instances table."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from lexsubcon.benchmark.datasets import swords, tsar
from lexsubcon.benchmark.datasets.semeval import Gold, Sentence, read_gold, read_sentences
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.downloads import fetch, local_copy
from lexsubcon.io.manifest import Overlap, Split
from lexsubcon.lexicon import inflection
from lexsubcon.metrics.tsar import Item

Items = dict[str, tuple[Sentence, Gold]]


def read_split(split: Split, encoding: str) -> list[dict[str, Any]]:
    items = _swords_items(split) if split.format == "swords" else _semeval_items(split, encoding)
    barred = overlapping_ids(split.not_for_training) if split.not_for_training else set()
    return [
        {
            "instance": identifier,
            **asdict(each),
            "tag": inflection.infer_tag(each.text, each.start, each.end, each.lemma, each.pos),
            "gold": [{"substitute": word, "count": count} for word, count in gold],
        }
        for identifier, (each, gold) in items.items()
        if identifier not in barred
    ]


def tsar_items(splits: Iterable[Split], limit: int | None) -> dict[str, Item]:
    read = (tsar.read_items(fetch(split.gold, tsar.read_items)) for split in splits)
    items = {name: item for each in read for name, item in each.items()}
    kept = subset(items, limit)
    return {name: item for name, item in items.items() if name in kept}


def subset(names: Iterable[str], limit: int | None) -> set[str]:
    """Ordering by a hash gives the same subset everywhere, and a larger limit only adds to it."""
    return set(sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())[:limit])


def is_in_share(text: str, share: float) -> bool:
    """By a hash of the sentence, so that all its targets fall on the same side in any subset."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[-4:]) < share * 2**32


def overlapping_ids(overlap: Overlap) -> set[str]:
    """The CoInCo items behind SWORDS test: from the list in LEXSUBCON_DATA, else from SWORDS."""
    if listed := local_copy(overlap.ids):
        return set(listed.read_text(encoding="ascii").split())
    targets = swords.read_targets(fetch(overlap.swords))
    return {name for target in targets.values() for name in target.coinco_ids}


def _semeval_items(split: Split, encoding: str) -> Items:
    sentence_file = fetch(split.sentences, lambda path: read_sentences(path, encoding))
    gold_file = fetch(split.gold, lambda path: read_gold(path, encoding))
    gold, sentences = read_gold(gold_file, encoding), read_sentences(sentence_file, encoding)
    items = {name: (each, gold[name]) for name, each in sentences.items() if name in gold}
    if not items:
        raise LexSubConError(f"{gold_file} has none of the ids in {sentence_file}")
    return items


def _swords_items(split: Split) -> Items:
    items = {}
    for identifier, each in swords.read_targets(fetch(split.sentences)).items():
        lemma, end = each.lemma, each.start + len(each.word)
        votes = [(rated, labels.count("TRUE")) for rated, labels in each.labels.items()]
        items[identifier] = (
            Sentence(f"{lemma}.{each.pos}", each.text, each.start, end, lemma, each.pos),
            sorted((entry for entry in votes if entry[1]), key=lambda entry: -entry[1]),
        )
    return items
