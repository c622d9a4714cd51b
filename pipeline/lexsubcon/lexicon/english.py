"""Whether a text is plainly in another language, by how common its words are in each."""

import re
from statistics import fmean

from lexsubcon.lexicon.frequency import zipf

WORD = re.compile(r"[^\W\d_]+")
FEWEST_WORDS, MOST_WORDS = 4, 60
# English sentences have a mean Zipf frequency of about 5.5. Above this, no other list is loaded.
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

    from wordfreq import zipf_frequency

    return any(
        fmean(zipf_frequency(word, language, "small") for word in words) > english + MARGIN
        for language in OTHERS
    )
