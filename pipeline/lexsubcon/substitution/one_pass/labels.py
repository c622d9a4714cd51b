"""From labelled sentences to the table's forms, its thesaurus, and what each target teaches."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.readings import candidate_lemma, likely_readings, readings
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.candidates.word_table import common_entries
from lexsubcon.substitution.one_pass.corpus import Lesson, Mark, plain
from lexsubcon.substitution.one_pass.forms import PARTS
from lexsubcon.substitution.one_pass.thesaurus import TARGET, WRONG

WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,5}")
RAREST_FORM_ZIPF = 2.0
FEWEST_LOOSE_USES = 2  # people's answers have typing errors
FEWEST_USES_TO_COMPARE = 3  # an adjective that is given so often also gets `more` and `most`


@dataclass(frozen=True)
class Label:
    word: str
    parts: tuple[int, ...]  # those that the target may have here
    right: Sequence[tuple[Sequence[str], float]]  # the forms that an answer may take, and its share
    wrong: tuple[str, ...] | None
    is_inflected: bool
    items: tuple[int, ...] = ()  # its own, in the thesaurus


class Labeller:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._readings = cache(partial(likely_readings, wordnet=wordnet))

    def labels(self, lesson: Lesson) -> list[Label]:
        return [self._label(plain(lesson.text[m.start : m.end]), m) for m in lesson.marks]

    def choose_words(self, labels: Iterable[Label]) -> list[str]:
        """The usual forms of WordNet's common words, and whatever the labels add."""
        uses, loose, words = Counter[str](), Counter[str](), set[str]()
        for label in labels:
            (uses if label.is_inflected else loose).update(forms[0] for forms, _ in label.right)
            if label.right or self._readings(label.word):
                words.add(label.word)
        words |= {word for word, count in loose.items() if count >= FEWEST_LOOSE_USES}
        entries = set(common_entries(self._wordnet))
        for word, count in uses.items():
            for each in self._readings(word):
                if each.pos in "nv" and (each.pos == "v" or " " not in word):
                    entries.add((each.lemma, each.pos))
                elif each.tag in ("JJ", "RB") and count >= FEWEST_USES_TO_COMPARE:
                    words |= {inflection.inflect(word, f"{each.tag}{end}") for end in "RS"}
        for lemma, pos in entries:
            forms = (
                e for e in inflection.forms(lemma, pos) if not e.startswith(("more ", "most "))
            )
            words |= {lemma, *(form for form in forms if zipf(form) >= RAREST_FORM_ZIPF)}
        return sorted(word for word in words | set(uses) if WORDS.fullmatch(word) and zipf(word))

    def _label(self, word: str, mark: Mark) -> Label:
        parts = [mark.pos] if mark.pos else self._likely_parts(word, mark)
        right: list[tuple[Sequence[str], float]] = [
            ([each] if mark.is_inflected else self._fitting(each, word, parts[0]), share)
            for each, share in mark.right.items()
        ]
        return Label(word, tuple(map(PARTS.index, parts)), right, mark.wrong, mark.is_inflected)

    def _likely_parts(self, word: str, mark: Mark) -> list[str]:
        """Those of the target in which its substitutes agree with it most."""
        own = self._readings(word)
        votes = dict.fromkeys([pos for pos in PARTS if any(e.pos == pos for e in own)] or PARTS, 0)
        tags = {each.tag for each in own}
        for other in mark.right:
            theirs = self._readings(other)
            for pos in votes:
                fitting = [each.tag in tags for each in theirs if each.pos == pos]
                votes[pos] += bool(fitting) + any(fitting)
        return [pos for pos, count in votes.items() if count == max(votes.values())]

    def _fitting(self, answer: str, word: str, pos: str) -> list[str]:
        """The answer in each form that the target may have, as `set` may be past or present."""
        own = readings(word, self._wordnet, pos)
        tags = [each.tag for each in sorted(own, key=lambda each: -own[each])]
        lemma = candidate_lemma(answer, pos, tags[0], self._wordnet)
        return list(dict.fromkeys(inflection.inflect(lemma, tag) for tag in tags))


def store(
    words: Sequence[str], lessons: Sequence[Sequence[Label]]
) -> tuple[dict[str, NDArray[Any]], list[list[Label]]]:
    """What an adapter keeps for its table, and the labels with their items in that."""
    rows = {word: row for row, word in enumerate(words)}
    members, parts = list[tuple[int, float]](), list[int]()

    def added(label: Label) -> Label:
        first, own = len(parts), list(_members(label, rows))
        for part in label.parts if label.word in rows else ():
            members.extend(own)
            parts.append(part)
        return replace(label, items=tuple(range(first, len(parts))))

    numbered = [list(map(added, labels)) for labels in lessons]
    stored: dict[str, NDArray[Any]] = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "members": np.array([row for row, _ in members], np.int32),
        "shares": np.array([share for _, share in members], np.float16),
        "parts": np.array(parts, np.int8),
    }
    return stored, numbered


def _members(label: Label, rows: Mapping[str, int]) -> Iterator[tuple[int, float]]:
    smallest = float(np.finfo(np.float16).tiny)  # a share of 0 would start an item
    right = ((forms[0], max(share, smallest)) for forms, share in label.right)
    words = [(label.word, TARGET), *right, *((word, WRONG) for word in label.wrong or ())]
    return ((rows[word], share) for word, share in words if word in rows)
