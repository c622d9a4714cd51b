"""What a confidence means, and what it does to `augment`: `python benchmarks/confidence.py`.

It reads the judged answers on the corpus's held-out sentences, which are model-labelled.
"""

from itertools import pairwise

import numpy as np
from tabulate import tabulate

from lexsubcon import Query, Substituter
from lexsubcon.core.locations import RESOURCES
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.varieties import respelt
from lexsubcon.substitution.one_pass.corpus import HELD_OUT, Lesson, Mark, plain, read_corpus

EDGES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
MIN_SCORES = (0.5, 0.67, 0.8)
SHORT_WORDS = 12


def is_usable(word: str, mark: Mark) -> bool | None:
    """None if it was not judged."""
    labels = dict.fromkeys(mark.wrong or (), False) | dict.fromkeys(mark.right, True)
    return {respelt(w, False): each for w, each in labels.items()}.get(respelt(plain(word), False))


def share(labels: list[bool | None]) -> str:
    judged = [each for each in labels if each is not None]
    return f"{np.mean(judged):.0%} of {len(judged)}" if judged else ""


def by_confidence(substituter: Substituter, lessons: list[Lesson]) -> list[dict]:
    marks = [(e.text, mark) for e in lessons for mark in e.marks if mark.wrong is not None]
    queries = (Query(text, start=mark.start, end=mark.end) for text, mark in marks)
    answers = {"usable": [], "the first commoner word": []}
    for (_, mark), found in zip(marks, substituter.suggest_many(queries, top=5), strict=True):
        commoner = [each for each in found.substitutes if each.frequency > zipf(found.target)]
        for own, words in zip(answers.values(), (found.substitutes, commoner[:1]), strict=True):
            own += [(each.confidence, is_usable(each.word, mark)) for each in words]
    return [
        {"confidence from": low}
        | {name: share([e for c, e in own if low <= c < high]) for name, own in answers.items()}
        for low, high in pairwise(EDGES)
    ]


def augmented(substituter: Substituter, lessons: list[Lesson], min_score: float) -> dict:
    found = list(substituter.augment_many((e.text for e in lessons), min_score=min_score))
    labels = [
        is_usable(change.new, mark)
        for lesson, variants in zip(lessons, found, strict=True)
        for change in (change for each in variants for change in each.changes)
        for mark in lesson.marks
        if (mark.start, mark.end) == (change.old_start, change.old_end)
    ]
    varied = share(list(map(bool, found)))
    return {"min_score": min_score, "short texts with a variant": varied, "usable": share(labels)}


def main() -> None:
    lessons = read_corpus(sorted((RESOURCES / "corpus/en").glob(f"{HELD_OUT}*.txt")))
    substituter, short = Substituter(), [e for e in lessons if len(e.text.split()) <= SHORT_WORDS]
    print(tabulate(by_confidence(substituter, lessons), "keys", "github"), end="\n\n")
    print(tabulate([augmented(substituter, short, each) for each in MIN_SCORES], "keys", "github"))


if __name__ == "__main__":
    main()
