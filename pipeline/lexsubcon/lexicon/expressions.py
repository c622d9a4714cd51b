"""Words that belong together, like `hot dogs`, `gave up` and `consists of`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from lexsubcon.core.instances import Instance
from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.function_words import DETERMINERS, MODALS
from lexsubcon.lexicon.readings import known_readings
from lexsubcon.lexicon.wordnet import WordNet

WORD = re.compile(r"\w+")
PREPOSITIONS = {"of", "with", "on", "upon", "to", "from", "for", "in", "into", "at", "about"}
PARTICLES = {"up", "down", "out", "off", "away", "back", "over", "on", "in", "around", "through"}
AFTER_OBJECT = re.compile(
    r" (?:me|you|him|her|it|us|them|this|that|(?:the|an?|my|your|his|her|our|their) \w+(?: \w+)??)"
    rf" ({'|'.join(sorted(PARTICLES))})\b(?! (?:the|an?)\b)"
)
PAIR = re.compile(r"(\w+) (?=(\w+))")
NEXT_WORD = re.compile(r" (\w+)")
# A verb needs a preposition if that follows it this often in WordNet's definitions.
FEWEST_USES, LEAST_SHARE = 3, 0.75
NEARBY_WORDS = 5  # on each side
LONGEST_LISTED = 3  # words
CONNECTIVE = "c"  # in place of a part of speech
LAST_WORD = re.compile(r"([\w']+) \Z")
BEFORE_VERB = {"to", "not", "please", "i", "you", "he", "she", "we", "they", *MODALS}


class Expression(NamedTuple):
    start: int
    end: int
    pos: str | None  # None if the words may stand together by chance, as in `the work on it`


class Expressions:
    def __init__(self, wordnet: WordNet, set_phrases: Collection[str] = ()) -> None:
        """`set_phrases` are connectives that WordNet lacks, such as `prior to`."""
        self._wordnet, self._set_phrases = wordnet, set_phrases
        self._longest = max([LONGEST_LISTED, *(len(each.split()) for each in set_phrases)])
        self._preposition_of = lru_cache(maxsize=100_000)(self._find_preposition)

    def find(self, text: str) -> Iterator[Expression]:
        """In the text's order, with the longer first. They may overlap."""
        found = list(WORD.finditer(text))
        for first, word in enumerate(found):
            for last in found[first + 1 : first + self._longest][::-1]:
                start, end = word.start(), last.end()
                words = text[start:end].lower().split(" ")
                if len(words) == 1 or not all(map(str.isalpha, words)):
                    continue
                if " ".join(words) in self._set_phrases:
                    yield Expression(start, end, CONNECTIVE)
                elif len(words) > LONGEST_LISTED:
                    continue
                elif pos := self._listed_as(words):
                    is_sure = pos != "v" or self._is_verb(text, *word.span())
                    yield Expression(start, end, pos if is_sure else None)
                elif self._are_bound(words) and self._is_verb(text, *word.span()):
                    following = WORD.match(text, end + 1) if words[1] == "to" else None
                    if not (following and self._is_verb(text, *following.span())):  # an infinitive
                        yield Expression(start, end, "v")

    def around(self, instance: Instance) -> str | None:
        """The expression of which the target is only a part, even across an object."""
        near = instance.window(NEARBY_WORDS)
        for start, end, pos in self.find(near.text):
            is_part = start <= near.start and near.end <= end and end - start > len(near.target)
            if pos and is_part:
                return near.text[start:end]
        split, following = AFTER_OBJECT.match(near.right), NEXT_WORD.match(near.right)
        if split and near.pos == "v" and self._wordnet.has(f"{near.lemma} {split[1]}", "v"):
            return f"{near.lemma} {split[1]}"
        word = following[1] if following else ""
        if near.pos == "r" and word in PREPOSITIONS and word == self._preposition_of(near.lemma):
            return f"{near.target} {word}"  # `instead of`
        return None

    def _is_verb(self, text: str, start: int, end: int) -> bool:
        """By the word before it, or else by its commonest use."""
        found = known_readings(text[start:end].lower(), self._wordnet)
        verbs = [count for each, count in found.items() if each.pos == "v"]
        last = LAST_WORD.search(text, max(0, start - 20), start)
        before = last[1].lower() if last else ""
        if not verbs or before in DETERMINERS - {"that", "this"}:
            return False
        return before in BEFORE_VERB or before.endswith("n't") or max(verbs) == max(found.values())

    def _listed_as(self, words: list[str]) -> str | None:
        nouns, verbs = inflection.lemmas(words[-1], "n"), inflection.lemmas(words[0], "v")
        entries = [([*words[:-1], noun], "n") for noun in (words[-1], *nouns)]
        entries += [*(([verb, *words[1:]], "v") for verb in verbs), (words, "r")]
        return next((pos for each, pos in entries if self._wordnet.has(" ".join(each), pos)), None)

    def _are_bound(self, words: list[str]) -> bool:
        if len(words) != 2 or words[1] not in PREPOSITIONS:
            return False
        return words[1] in map(self._preposition_of, inflection.lemmas(words[0], "v"))

    @cached_property
    def _sequels(self) -> Lookup:
        """For each word, how often each other follows it in WordNet's definitions."""

        def entries() -> Entries:
            found = defaultdict[str, Counter[str]](Counter)
            for definition in self._wordnet.table["definition"]:
                for word, following in PAIR.findall(definition):
                    found[word][following] += 1
            return found.items()

        return Lookup("sequels", self._wordnet.identity, entries)

    def _find_preposition(self, verb: str) -> str | None:
        # A past form is mostly passive there, and then has no object.
        forms = [inflection.inflect(verb, tag) for tag in ("VB", "VBZ", "VBG")]
        following = sum((Counter(self._sequels.get(each, {})) for each in set(forms)), Counter())
        if following.total() < FEWEST_USES:
            return None
        ((word, count),) = following.most_common(1)
        return str(word) if count >= LEAST_SHARE * following.total() else None
