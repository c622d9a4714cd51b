"""How common English words are, by wordfreq."""

import math
import re
from functools import cache, lru_cache
from importlib.metadata import version

from lexsubcon.io.lookup import Entries, Lookup

PLAIN = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+)*")


@lru_cache(maxsize=100_000)
def zipf(text: str) -> float:
    """On the Zipf scale: the decimal logarithm of its uses in a billion words. 0 if unknown."""
    if not PLAIN.fullmatch(text):
        from wordfreq import zipf_frequency  # it reads its whole list

        return float(zipf_frequency(text, "en"))
    shares = [_shares().get(word) for word in re.split("[ -]", text.lower())]
    if not all(shares):
        return 0.0
    # As wordfreq does for several words, down to its three significant digits.
    share = max(1 / sum(1 / each for each in shares), 1e-9)
    return round(math.log10(round(share, math.floor(-math.log(share, 10)) + 3)) + 9, 2)


@cache
def _shares() -> Lookup:
    def entries() -> Entries:
        from wordfreq import get_frequency_dict

        return (each for each in get_frequency_dict("en").items() if PLAIN.fullmatch(each[0]))

    return Lookup("frequencies", version("wordfreq"), entries)
