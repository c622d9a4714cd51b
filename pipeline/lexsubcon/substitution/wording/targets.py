"""The words and expressions of a text that are worth replacing."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from lexsubcon.core.instances import Span
from lexsubcon.core.queries import Target
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.expressions import Expressions
from lexsubcon.lexicon.function_words import FUNCTION_WORDS
from lexsubcon.lexicon.readings import known_readings
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.wording.fitting import LOOK_BACK, opens_sentence

# Only quotes, brackets and sentence marks may touch it, so it is no part of a URL, an address, a
# hashtag, code or a contraction.
PLAIN_WORD = re.compile(
    r"""(?<![^\s\u2014])["'\u201c\u2018(\[]{0,3}([A-Za-z][a-z]{0,29})"""
    r"""[.,;:!?\u2026"'\u201d\u2019)\]]{0,6}(?![^\s\u2014])(?!\s(?:n?['\u2019]\s?t\b))"""
)
SHORTEST_WORD = 3
# Code, markup and placeholders: `x`, <code>x</code>, <p class="x">, {{ x }} and [x].
VERBATIM = re.compile(
    r"```.*?(?:```|\Z)|`[^`]*+`|<(code|pre|script|style)\b.*?(?:</\1>|\Z)|<[/!?%]?[\w=-][^<>]*+>"
    r"|\{[^{}]*+\}|\[[^\[\]]*+\]",
    re.DOTALL,
)
BEFORE_CAPITAL = re.compile(r" [A-Z](?!\b)")
AFTER_TITLE = re.compile(r"\b[A-Z][a-z]{0,3}\. \Z")  # as in `Mr. Grant`
NEGATIONS = """no not never none nobody nothing nowhere neither nor cannot without hardly barely
    scarcely rarely seldom lack fail"""
NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion trillion dozen half quarter once twice double triple
    percent first second third fourth fifth sixth seventh eighth ninth tenth"""
# The dictionaries have these as verbs, adjectives and adverbs.
GRAMMAR = """be have do more most less least much many few other such same own too very only even
    also here there then now else away back down well ago"""
FIXED = frozenset(f"{NEGATIONS} {NUMBERS} {GRAMMAR}".split())


class TargetFinder:
    """It skips names, numbers, function words, code and addresses, and runs no model."""

    def __init__(self, wordnet: WordNet, set_phrases: Collection[str] = ()) -> None:
        self._wordnet, self.expressions = wordnet, Expressions(wordnet, set_phrases)
        self.is_content = lru_cache(maxsize=100_000)(self._is_content)

    def find(self, text: str) -> list[Target]:
        """In the text's order, and without overlaps."""
        code = coverage(text, _code(text))
        plain = {start: end for start, end in self._plain_words(text) if not code[start]}
        targets: list[Target] = []
        expressions: list[Span] = []
        for start, end, pos in self.expressions.find(text):
            if targets and start < targets[-1].end:
                continue
            expressions.append((start, end))
            words = text[start:end].lower().split(" ")
            is_plain = start in plain and end - len(words[-1]) in plain
            # Only a verb's particle may be a function word: `turn down`, but not `no good`.
            has_fixed = any(map(is_fixed, words[:1] if pos == "v" else words))
            if pos and is_plain and not has_fixed and any(map(self.is_content, words)):
                targets.append(Target(text, start, end, pos if pos in inflection.TAGS else None))
        joined = coverage(text, expressions)
        targets += [
            Target(text, start, end)
            for start, end in plain.items()
            if not joined[start] and self.is_content(text[start:end].lower())
        ]
        return sorted(targets, key=lambda each: each.start)

    def fixed_spans(self, text: str) -> list[Span]:
        """Code and expressions, within which no word may change alone."""
        return [*_code(text), *((start, end) for start, end, _ in self.expressions.find(text))]

    def _is_content(self, word: str) -> bool:
        if len(word) < SHORTEST_WORD or is_fixed(word) or word in FUNCTION_WORDS:
            return False
        # In a lower-cased text, a name is a word that WordNet lacks, or knows only with capitals.
        readings = known_readings(word, self._wordnet)
        return any(self._wordnet.spelling(each.lemma, each.pos).islower() for each in readings)

    def _plain_words(self, text: str) -> Iterator[Span]:
        """A capital marks a name, unless it opens a sentence and nothing else hints at one."""
        found = [each.span(1) for each in PLAIN_WORD.finditer(text)]
        lefts = {start: text[max(0, start - LOOK_BACK) : start] for start, _ in found}
        names = {
            text[start:end]
            for start, end in found
            if text[start].isupper()
            and (not opens_sentence(lefts[start]) or AFTER_TITLE.search(lefts[start]))
        }
        for start, end in found:
            word = text[start:end]
            if word.islower() or not (word in names or BEFORE_CAPITAL.match(text, end)):
                yield start, end


def coverage(text: str, spans: Iterable[Span]) -> bytearray:
    """For each character, whether a span covers it."""
    covered, reached = bytearray(len(text)), 0
    for start, end in sorted(spans):
        start, reached = max(start, reached), max(end, reached)
        covered[start:reached] = b"\1" * (reached - start)
    return covered


@lru_cache(maxsize=100_000)
def is_fixed(word: str) -> bool:
    return not FIXED.isdisjoint(all_lemmas(word))


def all_lemmas(word: str) -> set[str]:
    return {word}.union(*(inflection.lemmas(word, pos) for pos in inflection.TAGS))


def _code(text: str) -> Iterator[Span]:
    return (each.span() for each in VERBATIM.finditer(text))
