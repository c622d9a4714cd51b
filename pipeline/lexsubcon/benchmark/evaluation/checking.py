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
        lack = f"{path} lacks {len(missing)} of the {len(wanted)} gold ids, such as {missing[0]}"
        logger.warning("%s, which score 0%s", lack, _whole_gold_cause(len(wanted), len(answers)))
    if extra := [name for name in answers if name not in wanted]:
        message = "%s has %d ids that the gold lacks, such as %s, which are ignored"
        logger.warning(message, path, len(extra), extra[0])
    if isinstance(reference, SemEvalReference):
        for cause, spellings in (("letter case", _cases), ("inflection", _lemmas)):
            if near := list(_near_misses(reference, answers, spellings)):
                message = "%s: %d answers, such as %r, miss the gold only by %s, and score 0"
                logger.warning(message, path, len(near), near[0], cause)
    return answers


def _whole_gold_cause(gold_ids: int, answered: int) -> str:
    """CoInCo's gold file is known by its size, which an edit to its line ends doesn't change."""
    sizes = {name: split.items for name, split in read_manifest().datasets["coinco"].splits.items()}
    if gold_ids != sum(sizes.values()) or answered > max(sizes.values()):
        return ""
    split = min(sizes, key=lambda name: abs(sizes[name] - answered))
    return (
        f". CoInCo has one gold file for both splits, dev ({sizes['dev']} items) and test "
        f"({sizes['test']}): to score one split, give --dataset coinco --split {split}"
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
