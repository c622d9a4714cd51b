"""Puts a substitute in the target's place: its spelling, its capitals, and its neighbours."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.articles import article_for
from lexsubcon.lexicon.varieties import respelt
from lexsubcon.lexicon.wordnet import WordNet

LOOK_BACK = 40
OPENERS = r"""(?:["'\u201c\u2018(\[*_]|<\w[^<>]*>)*"""
ARTICLE = re.compile(rf"(?<![\w'\u2019./&-])(an?)\s+{OPENERS}\Z", re.IGNORECASE)
SENTENCE_START = re.compile(rf"(?:\A|[.!?:\n])\W*\Z|\s{OPENERS}(?<!\s)\Z")
POSSESSIVE = re.compile(r"['\u2019]s\b|(?<=s)['\u2019](?= \w)")
OPEN_QUOTE = re.compile(r"(?<!\w)['\u2018]\w(?:[^'\u2019]|['\u2019]\w)*\Z")
QUOTE_CHARACTERS = 300
FINITE_TAGS = ("VB", "VBZ")


@dataclass(frozen=True)
class Slot:
    """An instance with what else it takes to word its substitutes."""

    instance: Instance
    typed: Mapping[str, str] = field(default_factory=dict)  # given lemmas, as the caller spelt them
    british: bool = False
    is_form_given: bool = False  # the caller named the tag, as `set` may be past or present

    def spelt(self, form: str, lemma: str, wordnet: WordNet) -> str:
        """A lower-case form of the lemma, with the text's spelling and the target's capitals."""
        instance, spelling = self.instance, self.typed.get(lemma, lemma)
        # A caller's `colour` stays, but `cancel` still becomes `cancelled`.
        if lemma not in self.typed or respelt(lemma, True) == respelt(lemma, False):
            form = respelt(form, self.british)
        if spelling.islower():
            spelling = wordnet.spelling(lemma, instance.pos)
        own_spelling = wordnet.spelling(instance.lemma, instance.pos)
        return _with_capitals(_cased(form, spelling), instance, own_spelling)

    @cached_property
    def span(self) -> tuple[int, int]:
        """The target with its `a` or `an` and its possessive ending, which alone may change."""
        instance, article, ending = self.instance, self._article, self._possessive
        return article.start() if article else instance.start, instance.end + len(ending)

    def filler(self, word: str) -> str:
        """What stands in `span` with `word` as the target."""
        before, after = self.instance.text[self.span[0] : self.instance.start], self._possessive
        if article := self._article:
            shouted = self.instance.target.isupper() and word.isupper()
            fitting = article_for(word.lower() if shouted else word)
            if article[1] == "AN" or (article[1] == "A" and shouted):
                fitting = fitting.upper()
            before = before[0] + fitting[1:] + before[len(article[1]) :]
        if after and not word.lower().endswith("s"):
            after = f"{after[0]}s"
        elif after and self.instance.tag == "NNS":
            after = after[0]
        return before + word + after

    def rewrite(self, word: str) -> str:
        (start, end), text = self.span, self.instance.text
        return text[:start] + self.filler(word) + text[end:]

    @cached_property
    def _article(self) -> re.Match[str] | None:
        """The A of `vitamin A helps` or `plan A failed` is none."""
        instance = self.instance
        article = ARTICLE.search(instance.text, max(0, instance.start - LOOK_BACK), instance.start)
        if not article or instance.tag in FINITE_TAGS:
            return None
        opens = opens_sentence(instance.text[: article.start()])
        return article if article[1] != "A" or opens or instance.target[0].isupper() else None

    @cached_property
    def _possessive(self) -> str:
        instance = self.instance
        ending = POSSESSIVE.match(instance.text, instance.end)
        if not ending or instance.pos != "n":
            return ""
        first = max(0, instance.start - QUOTE_CHARACTERS)
        closes_quote = len(ending[0]) == 1 and OPEN_QUOTE.search(instance.text, first, instance.end)
        return "" if closes_quote else ending[0]


def _cased(word: str, spelling: str) -> str:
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
