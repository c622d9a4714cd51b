"""Words that belong together, like `hot dogs`, `gave up` and `consists of`."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.brill import brill_pos, usual_tag
from lexsubcon.lexicon.wordnet import WordNet

WORD = re.compile(r"\w+")
PREPOSITIONS = {"of", "with", "on", "upon", "to", "from", "for", "in", "into", "at", "about"}
PARTICLES = {"up", "down", "out", "off", "away", "back", "over", "on", "in", "around", "through"}
AFTER_OBJECT = re.compile(
    r" (?:me|you|him|her|it|us|them|this|that|(?:the|an?|my|your|his|her|our|their) \w+(?: \w+)??)"
    rf" ({'|'.join(sorted(PARTICLES))})\b(?! (?:the|an?)\b)"
)
NEXT_WORD = re.compile(r" (\w+)")
# A verb needs a preposition if that follows it this often in WordNet's definitions.
FEWEST_USES, LEAST_SHARE = 3, 0.75
TAGGED_WORDS = 5  # on each side


class Expression(NamedTuple):
    start: int
    end: int
    pos: str | None  # None if the words may stand together by chance, as in `the work on it`


class Expressions:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._preposition_of = lru_cache(maxsize=100_000)(self._find_preposition)

    def find(self, text: str) -> Iterator[Expression]:
        """In the text's order, with the longer first. They may overlap."""
        found = list(WORD.finditer(text))
        for first, word in enumerate(found):
            for last in found[first + 1 : first + 3][::-1]:
                start, end = word.start(), last.end()
                words = text[start:end].lower().split(" ")
                if len(words) == 1 or not all(map(str.isalpha, words)):
                    continue
                if pos := self._listed_as(words):
                    is_sure = pos != "v" or _is_verb(text, *word.span())
                    yield Expression(start, end, pos if is_sure else None)
                elif self._are_bound(words) and _is_verb(text, *word.span()):
                    following = WORD.match(text, end + 1) if words[1] == "to" else None
                    if not (following and _is_verb(text, *following.span())):  # an infinitive
                        yield Expression(start, end, "v")

    def around(self, instance: Instance) -> str | None:
        """The expression of which the target is only a part, even across an object."""
        near = instance.window(TAGGED_WORDS)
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

    def completions(self, verb: str, instance: Instance) -> list[str]:
        """The verb with each preposition that makes it a synonym or hypernym of the target."""
        following = NEXT_WORD.match(instance.text, instance.end)
        if instance.pos != "v" or not following or following[1] in PREPOSITIONS:
            return []
        wordnet = self._wordnet
        related = (*wordnet.synonyms(instance.lemma, "v"), *wordnet.hypernyms(instance.lemma, "v"))
        parts = (phrase.partition(" ") for phrase in dict.fromkeys(related))
        return [
            f"{verb} {rest}" for head, _, rest in parts if head == verb and rest in PREPOSITIONS
        ]

    def _listed_as(self, words: list[str]) -> str | None:
        nouns, verbs = inflection.lemmas(words[-1], "n"), inflection.lemmas(words[0], "v")
        entries = [([*words[:-1], noun], "n") for noun in (words[-1], *nouns)]
        entries += [*(([verb, *words[1:]], "v") for verb in verbs), (words, "r")]
        return next((pos for each, pos in entries if self._wordnet.has(" ".join(each), pos)), None)

    def _are_bound(self, words: list[str]) -> bool:
        if len(words) != 2 or words[1] not in PREPOSITIONS:
            return False
        return words[1] in map(self._preposition_of, inflection.lemmas(words[0], "v"))

    def _find_preposition(self, verb: str) -> str | None:
        # A past form is mostly passive there, and then has no object.
        forms = [inflection.inflect(verb, tag) for tag in ("VB", "VBZ", "VBG")]
        pattern = rf"\b(?:{'|'.join(map(re.escape, forms))}) (\w+)"
        definitions = self._wordnet.texts["definition"]
        using = definitions.filter(
            definitions.str.contains_any(forms)
        )  # far quicker than a pattern
        following = Counter(using.str.extract(pattern).drop_nulls())
        if following.total() < FEWEST_USES:
            return None
        ((word, count),) = following.most_common(1)
        return word if count >= LEAST_SHARE * following.total() else None


def _is_verb(text: str, start: int, end: int) -> bool:
    """Mostly, or here. Brill's rules alone take `consists` before `of` for a noun."""
    word = Instance("", text, start, end, "", "", "").window(TAGGED_WORDS)
    return usual_tag(word.target.lower()).startswith("VB") or brill_pos(word) == "v"
