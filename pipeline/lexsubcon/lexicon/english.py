"""Whether a text is plainly in another language, by how common its words are in each."""

import re
from collections import Counter, defaultdict
from functools import cache
from importlib.metadata import version
from statistics import fmean

from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.lexicon.frequency import zipf

WORD = re.compile(r"[^\W\d_]+")
FEWEST_WORDS, MOST_WORDS = 4, 60
# English sentences have a mean Zipf frequency of about 5.5. Above this, no other language is asked.
PLAINLY_ENGLISH = 4.6
MARGIN = 0.8
OTHERS = ("es", "fr", "de", "it", "pt", "nl", "sv", "da", "pl", "cs", "sh", "sl", "fi", "ro", "tr")


def looks_foreign(text: str) -> bool:
    words = [word for word in WORD.findall(text)[:MOST_WORDS] if word.islower()]  # without names
    if len(words) < FEWEST_WORDS:
        return False
    english = fmean(zipf(word) for word in words)
    if english >= PLAINLY_ENGLISH:
        return False
    totals = Counter[str]()
    for word in words:
        totals.update(other_languages().get(word.casefold(), {}))
    return max(totals.values(), default=0) / len(words) > english + MARGIN


@cache
def other_languages() -> Lookup:
    """For each word, its Zipf frequency in those of OTHERS in which it is common."""

    def entries() -> Entries:
        from wordfreq import cB_to_zipf, get_frequency_list

        found = defaultdict[str, dict[str, float]](dict)
        for language in OTHERS:
            for centibels, words in enumerate(get_frequency_list(language, "small")):
                for word in words:
                    found[word][language] = cB_to_zipf(-centibels)
        return found.items()

    return Lookup("other_languages", version("wordfreq"), entries)
