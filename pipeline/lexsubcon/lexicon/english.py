"""Whether a text is plainly in another language."""

import re
from statistics import fmean

import pycld2

from lexsubcon.lexicon.frequency import zipf

WORD = re.compile(r"[^\W\d_]+")
FEWEST_WORDS = 3
# English sentences have a mean Zipf frequency of about 5.5. The detector mistakes some short ones.
PLAINLY_ENGLISH = 4.6


def other_language(text: str) -> str | None:
    """Its name, such as Spanish."""
    words = WORD.findall(text)
    _, _, ((name, code, _, _), *_) = pycld2.detect(" ".join(words), bestEffort=True)
    if code in ("en", "un"):
        return None
    common = [word for word in words if not word.istitle()]  # names are of no language
    is_foreign = (
        len(words) >= FEWEST_WORDS and common and fmean(map(zipf, common)) < PLAINLY_ENGLISH
    )
    return str(name).title() if is_foreign else None
