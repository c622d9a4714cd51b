"""Lemmas and inflected forms, from LemmInflect's dictionary and spelling rules."""

import re
from functools import lru_cache
from typing import Any

from lexsubcon.lexicon.dictionary import entry

UNIVERSAL_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
# The base form comes first, then the likelier reading of a form that has two.
TAGS = {
    "n": ("NN", "NNS"),
    "v": ("VB", "VBD", "VBN", "VBG", "VBZ"),
    "a": ("JJ", "JJR", "JJS"),
    "r": ("RB", "RBR", "RBS"),
}
BASE_TAGS = {tags[0] for tags in TAGS.values()}
DEGREE_WORDS = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
# The dictionary may list a form under only one of two such tags.
ALIKE = {"VBD": "VBN", "JJ": "RB", "JJR": "RBR", "JJS": "RBS"}
ALIKE |= {other: tag for tag, other in ALIKE.items()}
ENDINGS = {
    "n": {"s": "NNS"},
    "v": {"ed": "VBD", "ing": "VBG", "s": "VBZ"},
    "a": {"er": "JJR", "est": "JJS"},
    "r": {"er": "RBR", "est": "RBS"},
}

BEFORE_PREPOSITION = re.compile(r"[ -](?:of|in|on|at|for|to|with|by)[ -]")
DOUBLES_ITS_CONSONANT = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
AFTER_AUXILIARY = re.compile(
    r"(?:\b(?:ha(?:ve|s|d|ving)|be(?:en|ing)?|am|is|are|was|were|get|gets|got|getting)|'ve|'re)"
    r"(?: ?n't|\s+(?:not|never|also|always|already|just|ever|often|still|now|all|\w+ly))*\s+$"
)
BEFORE_AGENT = re.compile(r"\s+by\b")
CLUE_CHARACTERS = 60


@lru_cache(maxsize=100_000)
def inflect(lemma: str, tag: str) -> str:
    """The form of a word or phrase for a Penn tag. A phrase is inflected on its head."""
    if tag in BASE_TAGS:
        return lemma
    if tag in DEGREE_WORDS:
        return _compare(lemma, tag)
    before, head, after = split_head(lemma, "n" if tag == "NNS" else "v")
    return before + (_pluralise(head) if tag == "NNS" else _conjugate(head, tag)) + after


def split_head(phrase: str, pos: str) -> tuple[str, str, str]:
    """What comes before the word that inflects, that word, and the rest."""
    if pos == "n":
        preposition = BEFORE_PREPOSITION.search(phrase)
        end = preposition.start() if preposition else len(phrase)
    else:
        end = len(phrase.partition(" ")[0])
    start = max(phrase.rfind(mark, 0, end) for mark in " -") + 1
    has_head = pos in "nv" and phrase[start:end]
    return (phrase[:start], phrase[start:end], phrase[end:]) if has_head else ("", phrase, "")


@lru_cache(maxsize=100_000)
def forms(lemma: str, pos: str) -> frozenset[str]:
    """Every form of a lemma in one part of speech, with its variant spellings."""
    listed = (own for tag, own in entry(lemma).forms.items() if tag.startswith(TAGS[pos][0]))
    return frozenset(inflect(lemma, tag) for tag in TAGS[pos]).union(*listed)


def lemmas(word: str, pos: str) -> tuple[str, ...]:
    """The lemmas that a word may be a form of, likeliest first. Empty for an unknown word."""
    return tuple(entry(word).lemmas.get(UNIVERSAL_POS[pos], ()))


def fitting_tags(word: str, lemma: str, pos: str) -> list[str]:
    """The tags under which `word` is a form of `lemma`."""
    return [
        tag for tag in TAGS[pos] if word == inflect(lemma, tag) or word in listed_forms(lemma, tag)
    ]


def infer_tag(text: str, start: int, end: int, lemma: str, pos: str) -> str:
    """The Penn tag of `text[start:end]`, given its lemma and part of speech."""
    word = text[start:end].lower()
    fitting = fitting_tags(word, lemma, pos)
    if not fitting:
        fitting = [tag for ending, tag in ENDINGS[pos].items() if word.endswith(ending)]
        fitting += ["VBN"] if "VBD" in fitting else [TAGS[pos][0]]
    left = text[max(0, start - CLUE_CHARACTERS) : start].lower()
    passive = "VB" not in fitting and BEFORE_AGENT.match(text, end)
    if "VBN" in fitting and (passive or AFTER_AUXILIARY.search(left)):
        return "VBN"
    return fitting[0]


def listed_forms(word: str, tag: str) -> tuple[str, ...]:
    if (word, tag) == ("be", "VB"):
        return ("am", "are")
    listed = entry(word).forms
    return tuple(listed.get(tag) or listed.get(ALIKE.get(tag, tag), ()))


def _compare(lemma: str, tag: str) -> str:
    if listed := entry(lemma).forms.get(tag):
        return str(listed[0])
    pos = "a" if tag.startswith("J") else "r"
    already_compared = any(other != lemma for other in lemmas(lemma, pos))
    return lemma if already_compared else f"{DEGREE_WORDS[tag]} {lemma}"


def _pluralise(noun: str) -> str:
    if any(other != noun for other in lemmas(noun, "n")):
        return noun  # already a plural, like "goods"
    listed = entry(noun).forms.get("NNS")
    return str((listed or _rules().buildRegNoun(noun))[0])


def _conjugate(verb: str, tag: str) -> str:
    listed = entry(verb).forms
    # The dictionary leaves out a participle that equals the past tense.
    if spellings := listed.get(tag) or (tag == "VBN" and listed.get("VBD")):
        return str(spellings[0])
    doubles = DOUBLES_ITS_CONSONANT.fullmatch(verb)
    rule = _rules().buildDoubledVerb if doubles else _rules().buildRegVerb
    third_person, past, gerund = rule(verb)
    return str({"VBZ": third_person, "VBG": gerund}.get(tag, past))


def _rules() -> Any:
    from lemminflect.core.InflectionRules import InflectionRules  # it imports spaCy, if it can

    return InflectionRules
