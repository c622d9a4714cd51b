"""What a word or phrase may be out of context: its lemmas, parts of speech and forms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.wordnet import WordNet

INFLECTED_SHARE = 0.4  # how common an inflected form is, beside its base form
# The endings that a lemma may have lost to each suffix.
SUFFIXES = {"s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "ing": ["", "e"]}
COMPARED = re.compile(r"\(?(?:comparative|superlative) of")


class Reading(NamedTuple):
    lemma: str
    pos: str
    tag: str


def known_readings(word: str, wordnet: WordNet) -> dict[Reading, float]:
    """The readings that WordNet allows, each with an estimate of its count in SemCor."""
    found = {}
    for pos in inflection.TAGS:
        for lemma, tags in _listed_lemmas(word, pos):
            if wordnet.has(lemma, pos) and not _is_compared(lemma, pos, wordnet):
                uses = 1 + wordnet.uses(lemma, pos)
                for tag in tags:
                    share = 1 if tag in inflection.BASE_TAGS else INFLECTED_SHARE
                    found[Reading(lemma, pos, tag)] = uses * share
    return found


def likely_readings(word: str, wordnet: WordNet) -> dict[Reading, float]:
    """Known readings, else those of a phrase's head or of an ending. A function word has none."""
    return known_readings(word, wordnet) or {
        each: 1.0
        for pos in inflection.TAGS
        for each in _guesses(word, pos)
        if each.lemma != word or inflection.lemmas(inflection.split_head(word, pos)[1], pos)
    }


def readings(word: str, wordnet: WordNet, pos: str | None = None) -> dict[Reading, float]:
    """Known readings, else guesses from the spelling. Never empty."""
    wanted = [pos] if pos else list(inflection.TAGS)
    known = {each: n for each, n in known_readings(word, wordnet).items() if each.pos in wanted}
    return known or {each: 1.0 for pos in wanted for each in _guesses(word, pos)}


def readings_of_lemma(word: str, lemma: str, pos: str | None) -> dict[Reading, float]:
    """The readings of a word whose lemma the caller gave."""
    wanted = [pos] if pos else list(inflection.TAGS)
    fitting = [(p, tag) for p in wanted for tag in inflection.fitting_tags(word, lemma, p)]
    guessed = [(p, inflection.infer_tag(word, 0, len(word), lemma, p)) for p in wanted]
    return {Reading(lemma, *each): 1.0 for each in fitting or guessed}


def candidate_lemma(word: str, pos: str, tag: str, wordnet: WordNet) -> str:
    """Beside a past tense `found` is `find`, and beside a base form it is itself."""
    known = {each: n for each, n in known_readings(word, wordnet).items() if each.pos == pos}
    if known:
        return max(known, key=lambda each: (each.tag == tag, known[each])).lemma
    # A guess is safe only if it gives the word back as it was typed.
    return next((each.lemma for each in _guesses(word, pos) if each.tag == tag), word)


def _is_compared(entry: str, pos: str, wordnet: WordNet) -> bool:
    """WordNet lists `better` as a word of its own, but its substitutes must be comparatives."""
    is_form = any(lemma != entry for lemma in inflection.lemmas(entry, pos))
    return is_form and bool(COMPARED.match(wordnet.senses(entry, pos)[0].definition))


def _listed_lemmas(word: str, pos: str) -> Iterator[tuple[str, list[str]]]:
    before, head, after = inflection.split_head(word, pos)
    for lemma in dict.fromkeys((*inflection.lemmas(head, pos), head)):
        if tags := inflection.fitting_tags(head, lemma, pos):
            yield before + lemma + after, tags
    degree, _, rest = word.partition(" ")
    for tag in inflection.TAGS[pos]:
        if rest and inflection.DEGREE_WORDS.get(tag) == degree:
            yield rest, [tag]


def _guesses(word: str, pos: str) -> list[Reading]:
    before, head, after = inflection.split_head(word, pos)
    if inflection.lemmas(head, pos):
        return [Reading(lemma, pos, t) for lemma, tags in _listed_lemmas(word, pos) for t in tags]
    stems = [
        head.removesuffix(suffix) + ending
        for suffix, endings in SUFFIXES.items()
        for ending in endings
        if head.isalpha() and head.endswith(suffix) and len(head) > len(suffix) + 1
    ]
    stems += [stem[:-1] for stem in stems if stem[-1] == stem[-2]]
    for stem in sorted(stems, key=lambda stem: -zipf(stem)):
        if pos in "nv" and (tags := inflection.fitting_tags(head, stem, pos)):
            return [Reading(before + stem + after, pos, tag) for tag in tags]
    return [Reading(word, pos, inflection.TAGS[pos][0])]
