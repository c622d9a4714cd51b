"""Whether a text is plainly in another language."""

import re
from statistics import fmean

import pycld2

from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.function_words import FUNCTION_WORDS
from lexsubcon.lexicon.inflection import TAGS, lemmas

WORD = re.compile(r"[^\W\d_]+")
FEWEST_WORDS = 3
# English sentences have a mean Zipf frequency of about 5.5. The detector mistakes some short ones.
PLAINLY_ENGLISH = 4.6
MOSTLY_ENGLISH = 0.8  # the share of its words that the dictionary lists


def other_language(text: str) -> str | None:
    """Its name, such as Spanish."""
    words = WORD.findall(text)
    _, _, ((name, code, _, _), *_) = pycld2.detect(" ".join(words), bestEffort=True)
    if code in ("en", "sco", "un"):  # Scots is too near to tell, and the last is unknown
        return None
    common = [word.lower() for word in words if not word.istitle()]  # names are of no language
    if len(words) < FEWEST_WORDS or not common or fmean(map(zipf, common)) >= PLAINLY_ENGLISH:
        return None
    return None if fmean(map(_is_listed, common)) > MOSTLY_ENGLISH else str(name).title()


def _is_listed(word: str) -> bool:
    return word in FUNCTION_WORDS or any(lemmas(word, pos) for pos in TAGS)
