"""Which words may be replaced, and which may come in."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from textblob.en import lexicon

from lexsubcon.augmentation.passages import Passage
from lexsubcon.core.instances import Span
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.brill import PARTS_OF_SPEECH
from lexsubcon.lexicon.readings import known_readings
from lexsubcon.lexicon.wordnet import WordNet

# Only quotes, brackets and sentence marks may touch it, so it is no part of a URL, an address, a
# hashtag, code or a contraction. Capitals may mark a name, even at the start of a sentence.
PLAIN_WORD = re.compile(
    r"""(?<!\S)["'\u201c\u2018(\[]{0,3}([a-z]{3,30})[.,;:!?\u2026"'\u201d\u2019)\]]{0,6}(?!\S)"""
    r"(?!\s(?:n?['\u2019]\s?t\b))"
)
# Code, markup and placeholders: `x`, <code>x</code>, <p class="x">, {{ x }} and [x].
VERBATIM = re.compile(
    r"```.*?(?:```|\Z)|`[^`]*+`|<(code|pre|script|style)\b.*?(?:</\1>|\Z)|<[/!?%]?[\w=-][^<>]*+>"
    r"|\{[^{}]*+\}|\[[^\[\]]*+\]",
    re.DOTALL,
)
WORD = re.compile(r"\w+")
NEGATIONS = """no not never none nobody nothing nowhere neither nor cannot without hardly barely
    scarcely rarely seldom lack fail"""
NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion trillion dozen half quarter once twice double triple
    percent first second third fourth fifth sixth seventh eighth ninth tenth"""
# Brill's lexicon has these as verbs, adjectives and adverbs.
GRAMMAR = """be have do more most less least much many few other such same own too very only even
    also here there then now else away back down well ago"""
FIXED = frozenset(f"{NEGATIONS} {NUMBERS} {GRAMMAR}".split())


class Eligibility:
    def __init__(self, wordnet: WordNet, protected: Iterable[str]) -> None:
        self._wordnet = wordnet
        phrases = {tuple(WORD.findall(each.lower())) for each in protected} - {()}
        self._phrases = {each for each in phrases if len(each) > 1}
        self._lengths = set(map(len, self._phrases))
        single = (each[0] for each in phrases - self._phrases)
        self._fixed = FIXED.union(*map(_lemmas, single))

    def frozen(self, passage: Passage) -> bytearray:
        """For each character, whether a label, code, a protected or a set phrase covers it."""
        covered = bytearray(len(passage.text))
        reached = 0
        verbatim = (each.span() for each in VERBATIM.finditer(passage.text))
        for start, end in sorted([*passage.labelled, *verbatim, *self._phrase_spans(passage.text)]):
            start, reached = max(start, reached), max(end, reached)
            covered[start:reached] = b"\1" * (reached - start)
        return covered

    def targets(self, passage: Passage, frozen: bytearray) -> list[Span]:
        tokens = None if passage.tokens is None else set(passage.tokens)
        return [
            word.span(1)
            for word in PLAIN_WORD.finditer(passage.text)
            if not any(frozen[slice(*word.span(1))])
            and (tokens is None or word.span(1) in tokens)
            and self._is_content(word[1])
        ]

    def admits(self, substitute: str) -> bool:
        words = tuple(WORD.findall(substitute))
        is_plain = substitute.islower() and all(map(str.isalpha, words))
        return is_plain and words not in self._phrases and not any(map(self._is_fixed, words))

    def _is_fixed(self, word: str) -> bool:
        return not self._fixed.isdisjoint(_lemmas(word))

    def _is_content(self, word: str) -> bool:
        if self._is_fixed(word) or lexicon.get(word, "NN")[:2] not in PARTS_OF_SPEECH:
            return False
        # In a lower-cased text, a name is a word that WordNet lacks, or knows only with capitals.
        readings = known_readings(word, self._wordnet)
        return any(self._wordnet.spelling(each.lemma, each.pos).islower() for each in readings)

    def _phrase_spans(self, text: str) -> Iterator[Span]:
        found = list(WORD.finditer(text))
        words = [each[0].lower() for each in found]
        for length in self._lengths:
            for first in range(len(words) - length + 1):
                if tuple(words[first : first + length]) in self._phrases:
                    yield found[first].start(), found[first + length - 1].end()
        for left, right in pairwise(found):
            if text[left.end() : right.start()] == " " and self._is_set_phrase(left[0], right[0]):
                yield left.start(), right.end()

    def _is_set_phrase(self, left: str, right: str) -> bool:
        """Like `hot dogs` or `gave up`, whose parts don't mean what they do alone."""
        left, right = left.lower(), right.lower()
        entries = [(f"{left} {noun}", "n") for noun in (right, *inflection.lemmas(right, "n"))]
        entries += [(f"{verb} {right}", "v") for verb in inflection.lemmas(left, "v")]
        entries.append((f"{left} {right}", "r"))
        return any(self._wordnet.has(*entry) for entry in entries)


def _lemmas(word: str) -> set[str]:
    return {word}.union(*(inflection.lemmas(word, pos) for pos in inflection.TAGS))
