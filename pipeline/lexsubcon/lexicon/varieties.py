"""British and American spellings, from breame's list of pairs."""

import re
from functools import cache, lru_cache

from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS
from wordfreq import zipf_frequency

from lexsubcon.lexicon import inflection

WORD = re.compile(r"[a-z]+")
# On the Zipf scale. Americans write `dialogue` too, and the British `check` and `story`.
MOST_BRITISH_LEAD, MOST_AMERICAN_LEAD = 0.5, 1.0


@lru_cache(maxsize=1)  # for one text's many targets
def is_british(text: str) -> bool:
    """A text that gives no sign counts as American."""
    words = set(WORD.findall(text.lower()))
    british, american = (len(words & _respellings(to).keys()) for to in (False, True))
    return british > american


def respelt(phrase: str, british: bool) -> str:
    """`phrase` is in lower case."""
    return WORD.sub(lambda word: _respellings(british).get(word[0], word[0]), phrase)


@cache
def _respellings(to_british: bool) -> dict[str, str]:
    found = {}
    for british, american in BRITISH_ENGLISH_SPELLINGS.items():
        lead = zipf_frequency(british, "en") - zipf_frequency(american, "en")
        if to_british and -lead < MOST_AMERICAN_LEAD:
            found[american] = british
        elif not to_british and lead < MOST_BRITISH_LEAD and not _is_shared_plural(british):
            found[british] = american
    return found


def _is_shared_plural(word: str) -> bool:
    """`analyses` is also the plural of `analysis`."""
    return any(each.endswith("is") for each in inflection.lemmas(word, "n"))
