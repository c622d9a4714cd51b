"""Whether a word takes `a` or `an`, by its first sound."""

import re
import unicodedata

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.beginnings import WITH_A, WITH_AN

ARTICLES = dict.fromkeys(WITH_A.split(), "a") | dict.fromkeys(WITH_AN.split(), "an")
FIRST_PART = re.compile(r"[0-9][0-9,]*|[A-Z]+(?![a-z])|[A-Za-z]+")
SPELT_OUT = re.compile(r"[A-Z]{1,3}|[B-DF-HJ-NP-TV-XZ]+|[a-z]")
LETTERS_WITH_AN = "aefhilmnorsx"
NUMBER_WITH_AN = re.compile(r"8.*|1[18](?:\d\d|(?:,?\d{3})*)")  # eight, eleven, eighteen hundred


def article_for(word: str) -> str:
    found = FIRST_PART.search(unicodedata.normalize("NFD", word))
    part = found[0] if found else ""
    if part[:1].isdigit():
        return "an" if NUMBER_WITH_AN.fullmatch(part) else "a"
    if SPELT_OUT.fullmatch(part):
        return "an" if part[0].lower() in LETTERS_WITH_AN else "a"
    part = part.lower()
    if re.match("un[aeiou]", part) and not _is_word(part):
        return "an" if _is_word(part[2:]) else "a"  # `unary` is not the opposite of `ary`
    beginnings = (f"{part}."[:length] for length in range(len(part) + 1, 0, -1))
    return next(filter(None, map(ARTICLES.get, beginnings)), "a")


def _is_word(word: str) -> bool:
    return any(inflection.lemmas(word, pos) for pos in inflection.TAGS)
