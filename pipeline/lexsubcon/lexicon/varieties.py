"""British and American spellings, from breame's list of pairs."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf

WORD = re.compile(r"[a-z]+")
# On the Zipf scale. Americans write `dialogue` too, and the British `check` and `story`.
MOST_BRITISH_LEAD, MOST_AMERICAN_LEAD = 0.5, 1.0


@lru_cache(maxsize=1)  # for one text's many targets
def is_british(text: str) -> bool:
    """A text that gives no sign counts as American."""
    words = set(WORD.findall(text.lower()))
    british, american = (sum(_respelling(w, to) != w for w in words) for to in (False, True))
    return british > american


@lru_cache(maxsize=100_000)
def respelt(phrase: str, british: bool) -> str:
    """`phrase` is in lower case."""
    return WORD.sub(lambda word: _respelling(word[0], british), phrase)


@lru_cache(maxsize=100_000)
def _respelling(word: str, to_british: bool) -> str:
    if to_british:
        spellings = reversed(_british_spellings().get(word, []))
        return next((b for b in spellings if zipf(word) - zipf(b) < MOST_AMERICAN_LEAD), word)
    american = BRITISH_ENGLISH_SPELLINGS.get(word)
    is_british = american and zipf(word) - zipf(american) < MOST_BRITISH_LEAD
    return str(american) if is_british and not _is_shared_plural(word) else word


@cache
def _british_spellings() -> dict[str, list[str]]:
    found = defaultdict(list)
    for british, american in BRITISH_ENGLISH_SPELLINGS.items():
        found[american].append(british)
    return found


def _is_shared_plural(word: str) -> bool:
    """`analyses` is also the plural of `analysis`."""
    return any(each.endswith("is") for each in inflection.lemmas(word, "n"))
