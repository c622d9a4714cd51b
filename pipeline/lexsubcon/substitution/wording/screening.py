"""The proposals that are kept from a user.

They are offensive words, opposites, the target itself, and words that add a gender or a faith.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from lexsubcon.core.instances import Instance
from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.marked_words import DEMEANING, kinds_of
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


@lru_cache(maxsize=1000)
def _own_forms(instance: Instance) -> set[str]:
    own = {instance.target, *inflection.forms(instance.lemma, instance.pos)}
    if instance.pos == "v":
        own.add(instance.lemma.split()[0])  # `call` is what is left of `call off`
    return set(map(_letters, own))


@lru_cache(maxsize=100_000)
def _letters(word: str) -> str:
    """The same for all its spellings, such as `well-known` and `well known`."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", respelt(word, False))))


class Screen:
    def __init__(
        self, wordnet: WordNet, blocked: Iterable[str] = (), allow_offensive: bool = False
    ) -> None:
        self.wordnet, self._opposites = wordnet, Opposites(wordnet)
        self._blocked = {" ".join(word.lower().split()) for word in blocked}
        self._allow_offensive = allow_offensive
        self._senses = lru_cache(maxsize=1000)(lambda each: wordnet.senses(each.lemma, each.pos))
        self._passes = lru_cache(maxsize=100_000)(self._judge)

    def passes(self, lemma: str, instance: Instance, word: str) -> bool:
        """`word` is the lemma as it would stand in the text."""
        target = instance.target.lower()
        alone = Instance("", target, 0, len(target), instance.lemma, instance.pos, "")
        return self._passes(lemma, alone, word.lower())

    def _judge(self, lemma: str, instance: Instance, word: str) -> bool:
        if {_letters(lemma), _letters(word)} & _own_forms(instance):
            return False
        if lemma in inflection.lemmas(instance.target, instance.pos):  # `pant`, for `pants`
            return False
        if self._is_blocked(lemma, word, instance.pos) or self._is_opposite(lemma, word, instance):
            return False
        if self._changes_identity(lemma, word, instance):
            return False
        return self._allow_offensive or not (
            {lemma, word, *lemma.split()} & listed_words()
            or DEMEANING in kinds_of(lemma, word, instance.pos)
            or self._is_innuendo(lemma, instance)
            or self._offends_by_wordnet(lemma, instance)
        )

    def _is_blocked(self, lemma: str, word: str, pos: str) -> bool:
        if not self._blocked:
            return False
        forms = inflection.forms(lemma, pos)
        forms |= {word, *(respelt(form, british) for form in forms for british in (True, False))}
        words = {*forms, *(part for form in forms for part in form.replace("-", " ").split())}
        return bool(words & self._blocked)

    def _offends_by_wordnet(self, lemma: str, instance: Instance) -> bool:
        american = respelt(lemma, False)
        suspects = {lemma, american, *inflection.lemmas(american, "n")}
        return not self._with_offensive_sense.isdisjoint(suspects) and (
            self._is_labelled(lemma, [instance.pos])
            or self._is_labelled(lemma, inflection.TAGS)
            or self._is_slur_for(american, instance)
        )

    @cached_property
    def _with_offensive_sense(self) -> frozenset[str]:
        def entries() -> Entries:
            rows = self.wordnet.table["lemmas", "offensive", "definition"].iter_rows()
            found = (own if DEFINED_AS_OFFENSIVE.search(text) else bad for own, bad, text in rows)
            return [("lemmas", sorted({lemma for each in found for lemma in each}))]

        return frozenset(Lookup("offensive", self.wordnet.identity, entries).get("lemmas"))

    def _changes_identity(self, lemma: str, word: str, instance: Instance) -> bool:
        """`wife` for `spouse`, `church` for `mosque`, or `French` for `foreign`."""
        added = kinds_of(lemma, word, instance.pos) - {DEMEANING}
        if added - kinds_of(instance.lemma, instance.target, instance.pos):
            return True
        is_proper = self.wordnet.spelling(lemma, instance.pos).istitle()
        return is_proper and not any(lemma in sense.lemmas for sense in self._senses(instance))

    def _is_labelled(self, lemma: str, parts_of_speech: Iterable[str]) -> bool:
        tags = [pos for pos in parts_of_speech if self.wordnet.has(lemma, pos)]
        senses = [sense for pos in tags for sense in self.wordnet.senses(lemma, pos)]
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
        slurs = [sense for sense in self.wordnet.senses(lemma, "n") if _is_offensive(lemma, sense)]
        named = (self.wordnet.synset(name) for sense in slurs for name in sense.hypernyms)
        return any(instance.lemma in sense.lemmas for sense in named)

    def _is_opposite(self, lemma: str, word: str, instance: Instance) -> bool:
        """As they are written too: `less` and `more` are forms of `little` and `much`."""
        pairs = {(instance.lemma, lemma), (instance.target.lower(), word)}
        return any(self._opposites.hold(*pair, instance.pos) for pair in pairs)
