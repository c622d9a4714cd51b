"""Reads a prediction file, and says where it doesn't fit the gold."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from lexsubcon.benchmark.datasets.predictions import read_answers
from lexsubcon.benchmark.evaluation.reference import Reference, SemEvalReference
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon import inflection
from lexsubcon.metrics.semeval import Answers

logger = logging.getLogger(__name__)


def read_checked(path: Path, kind: str, reference: Reference) -> Answers:
    if kind not in reference.kinds:
        raise LexSubConError(
            f"{path} is a {kind} file, but this gold goes with {', '.join(reference.kinds)} files"
        )
    answers, wanted = read_answers(path, kind), reference.lemmas
    missing = [name for name in wanted if name not in answers]
    if len(missing) == len(wanted):
        raise LexSubConError(f"{path} has none of the gold's ids: is it for another split?")
    if missing:
        if isinstance(reference, SemEvalReference) and not reference.has_chosen_split:
            _refuse_gold_of_two_splits(path, len(wanted), len(wanted) - len(missing))
        message = "%s lacks %d of the %d gold ids, such as %s, which score 0"
        logger.warning(message, path, len(missing), len(wanted), missing[0])
    if extra := [name for name in answers if name not in wanted]:
        message = "%s has %d ids that the gold lacks, such as %s, which are ignored"
        logger.warning(message, path, len(extra), extra[0])
    if isinstance(reference, SemEvalReference):
        for cause, spellings in (("letter case", _cases), ("inflection", _lemmas)):
            if near := list(_near_misses(reference, answers, spellings)):
                message = "%s: %d answers, such as %r, miss the gold only by %s, and score 0"
                logger.warning(message, path, len(near), near[0], cause)
    return answers


def _refuse_gold_of_two_splits(path: Path, gold_ids: int, answered: int) -> None:
    """Such a gold file is known by its size, which an edit to its line ends doesn't change."""
    for name, dataset in read_manifest().datasets.items():
        sizes = {split: each.items for split, each in dataset.splits.items() if each.gold.url}
        usable = sum(dataset.splits[split].usable_items for split in sizes)  # a run's gold.txt
        is_all = dataset.format == "semeval" and gold_ids in (sum(sizes.values()), usable)
        if is_all and answered <= max(sizes.values()):
            split = min(sizes, key=lambda split: abs(sizes[split] - answered))
            raise LexSubConError(
                f"{path} answers {answered} of the {gold_ids} gold ids, as this gold has both "
                f"splits of {name}. In place of --gold, give --dataset {name} --split {split}, "
                "or --split all to score the missing ids as 0"
            )


def _near_misses(
    reference: SemEvalReference, answers: Answers, spellings: Callable[[str, str | None], set[str]]
) -> Iterator[str]:
    """The wrong answers that share a spelling with a gold word that no answer has found."""
    for identifier, substitutes in reference.gold.items():
        words, given = {word for word, _ in substitutes}, answers.get(identifier, ())
        pos = reference.parts_of_speech.get(identifier)
        missed = {each for word in words.difference(given) for each in spellings(word, pos)}
        yield from (word for word in given if word not in words and spellings(word, pos) & missed)


def _cases(word: str, pos: str | None) -> set[str]:
    return {word.casefold()}


def _lemmas(word: str, pos: str | None) -> set[str]:
    found = {word}
    for each in pos or inflection.TAGS:
        before, head, after = inflection.split_head(word, each)
        if head.islower():
            found.update(before + lemma + after for lemma in inflection.lemmas(head, each))
    return found
