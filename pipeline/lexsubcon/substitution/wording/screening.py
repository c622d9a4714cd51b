"""The proposals that are kept from a user: offensive words, opposites and the target itself."""

import json
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.opposites import Opposites
from lexsubcon.lexicon.varieties import respelt
from lexsubcon.lexicon.wordnet import Synset, WordNet

# On the published list, but everyday words.
HARMLESS = {"domination", "escort", "grope", "hoe", "nude", "snatch", "tied up"}
OFFENSIVE_SHARE = 1 / 3  # of a word's uses; `boy` and `tool` have such a sense, but a rare one
DEFINED_AS_OFFENSIVE = re.compile(
    r"(?:offensive|derogatory|disparaging|obscene|vulgar) (?:term|name|word|slang)s? (?:for|used)"
    r"|ethnic slur\)|considered offensive"
)


@cache
def listed_words() -> frozenset[str]:
    folder = distribution("glin-profanity").locate_file("glin_profanity/data/dictionaries")
    listed = json.loads(Path(str(folder), "english.json").read_bytes())["words"]
    return frozenset(map(str.lower, listed)) - HARMLESS


def _is_offensive(lemma: str, sense: Synset) -> bool:
    return lemma in sense.offensive or bool(DEFINED_AS_OFFENSIVE.search(sense.definition))


class Screen:
    def __init__(
        self, wordnet: WordNet, blocked: Iterable[str] = (), allow_offensive: bool = False
    ) -> None:
        self._wordnet, self._opposites = wordnet, Opposites(wordnet)
        self._blocked = {" ".join(word.lower().split()) for word in blocked}
        self._allow_offensive = allow_offensive

    def passes(self, lemma: str, instance: Instance, word: str) -> bool:
        """`word` is the lemma as it would stand in the text."""
        forms, word = inflection.forms(lemma, instance.pos), word.lower()
        own = {instance.target.lower(), *inflection.forms(instance.lemma, instance.pos)}
        if instance.pos == "v":
            own.add(instance.lemma.split()[0])  # `call` is what is left of `call off`
        if {respelt(lemma, False), respelt(word, False)} & {respelt(each, False) for each in own}:
            return False
        if instance.target.lower() in forms:  # `pant` would come back as `pants`
            return False
        forms |= {word, *(respelt(form, british) for form in forms for british in (True, False))}
        words = {*forms, *(part for form in forms for part in form.replace("-", " ").split())}
        if words & self._blocked or self._is_opposite(lemma, word, instance):
            return False
        return self._allow_offensive or not (
            {lemma, word, *lemma.split()} & listed_words()
            or self._is_labelled(lemma, [instance.pos])
            or self._is_labelled(lemma, inflection.TAGS)
            or self._is_innuendo(lemma, instance)
            or self._is_slur_for(respelt(lemma, False), instance)
        )

    def _is_labelled(self, lemma: str, parts_of_speech: Iterable[str]) -> bool:
        tags = [pos for pos in parts_of_speech if self._wordnet.has(lemma, pos)]
        senses = [sense for pos in tags for sense in self._wordnet.senses(lemma, pos)]
        labelled = sum(sense.count(lemma) + 1 for sense in senses if _is_offensive(lemma, sense))
        return labelled >= OFFENSIVE_SHARE * max(1, sum(s.count(lemma) + 1 for s in senses))

    def _is_innuendo(self, lemma: str, instance: Instance) -> bool:
        """`bang` is harmless, but it is a synonym of `love` only in a sense shared with worse."""
        shared = [sense for sense in self._senses(instance) if lemma in sense.lemmas]
        return bool(shared) and all(
            sense is not self._senses(instance)[0]
            and (_is_offensive(lemma, sense) or listed_words().intersection(sense.lemmas))
            for sense in shared
        )

    def _is_slur_for(self, lemma: str, instance: Instance) -> bool:
        """`colored` is harmless, but not in place of `black`."""
        slurs = [sense for sense in self._wordnet.senses(lemma, "n") if _is_offensive(lemma, sense)]
        named = (self._wordnet.synset(name) for sense in slurs for name in sense.hypernyms)
        return any(instance.lemma in sense.lemmas for sense in named)

    def _is_opposite(self, lemma: str, word: str, instance: Instance) -> bool:
        """As they are written too: `less` and `more` are forms of `little` and `much`."""
        pairs = {(instance.lemma, lemma), (instance.target.lower(), word)}
        return any(self._opposites.hold(*pair, instance.pos) for pair in pairs)

    def _senses(self, instance: Instance) -> list[Synset]:
        return self._wordnet.senses(instance.lemma, instance.pos)
