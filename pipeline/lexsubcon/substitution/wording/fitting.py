"""Puts a substitute in the target's place: its form, its capitals, and the article before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.lexicon.wordnet import WordNet

LOOK_BACK = 40
OPENERS = r"""["'\u201c\u2018(\[*_]*"""
ARTICLE = re.compile(rf"(?<![\w'\u2019./&-])(an?)\s+{OPENERS}\Z", re.IGNORECASE)
SENTENCE_START = re.compile(rf"(?:\A|[.!?:\n])\W*\Z|\s{OPENERS}(?<!\s)\Z")
FINITE_TAGS = ("VB", "VBZ")


@dataclass(frozen=True)
class Slot:
    """An instance with what else it takes to word its substitutes."""

    instance: Instance
    be: str | None = None  # the form of `be` that agrees with the subject, where the tag can't say
    typed: Mapping[str, str] = field(default_factory=dict)  # given lemmas, as the caller spelt them

    def word(self, lemma: str, wordnet: WordNet) -> str:
        instance = self.instance
        head, space, rest = lemma.partition(" ")
        word = self.be + space + rest if self.be and head == "be" else inflect(lemma, instance.tag)
        spelling = self.typed.get(lemma, lemma)
        if spelling.islower():
            spelling = wordnet.spelling(lemma, instance.pos)
        own_spelling = wordnet.spelling(instance.lemma, instance.pos)
        return _with_capitals(_respelt(word, spelling), instance, own_spelling)

    def rewrite(self, word: str) -> str:
        """The text with `word` in place. Besides it, only `a` or `an` can change."""
        left, right = self.instance.left, self.instance.right
        article = ARTICLE.search(left, max(0, len(left) - LOOK_BACK))
        if article and self._is_article(article):
            shouted = self.instance.target.isupper() and word.isupper()
            fitting = _grammar().a(word.lower() if shouted else word).split()[0]
            if article[1] == "AN" or (article[1] == "A" and shouted):
                fitting = fitting.upper()
            left = left[: article.start() + 1] + fitting[1:] + left[article.end(1) :]
        return left + word + right

    def _is_article(self, article: re.Match[str]) -> bool:
        """The A of `vitamin A helps` or `plan A failed` is not."""
        if self.instance.tag in FINITE_TAGS:
            return False
        opens = opens_sentence(self.instance.left[: article.start()])
        return article[1] != "A" or opens or self.instance.target[0].isupper()


def _respelt(word: str, spelling: str) -> str:
    """`word` with the capitals of `spelling`, as far as the two agree."""
    shared = 0
    while shared < min(len(word), len(spelling)) and spelling[shared].lower() == word[shared]:
        shared += 1
    return spelling[:shared] + word[shared:]


def _with_capitals(word: str, instance: Instance, own_spelling: str) -> str:
    target = instance.target
    in_capitals = (instance.left[-LOOK_BACK:] + instance.right[:LOOK_BACK]).isupper()
    if target.startswith(own_spelling) and not in_capitals:
        # The capitals of `CEO` or `French` are the word's own, and not a matter of style.
        target = target.lower()
        if own_spelling[0].isupper() and opens_sentence(instance.left):
            return word[0].upper() + word[1:]
    if target.isupper() and len(target) > 1:
        return word.upper()
    if not target[0].isupper():
        return word
    is_title = target.istitle() and (" " in target or not opens_sentence(instance.left))
    return re.sub(r"(?<!\S)\w", lambda first: first[0].upper(), word, count=0 if is_title else 1)


def opens_sentence(left: str) -> bool:
    return bool(SENTENCE_START.search(left[-LOOK_BACK:]))


@cache
def _grammar() -> Any:
    import inflect as english  # slow to import, and most texts have no article to mend

    return english.engine()
