"""Prints lexicon/beginnings.py, given CMUdict: `python benchmarks/articles.py cmudict.dict`."""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from textwrap import fill

HEADER = '''"""The article for the words that begin like this.

The longest beginning counts, and a dot ends a word.
benchmarks/articles.py derives it from Carnegie Mellon University's Pronouncing Dictionary.
"""
'''


def main(dictionary: str) -> None:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, sound, *_ in map(str.split, Path(dictionary).read_text("utf-8").splitlines()):
        if word.isalpha():
            for length in range(1, len(word) + 2):
                votes[f"{word}."[:length]]["an" if sound[0] in "AEIOU" else "a"] += 1
    chosen, listed = {"": "a"}, defaultdict(list)
    for beginning, counts in sorted(votes.items()):
        usual = chosen[beginning[:-1]]
        chosen[beginning] = max(counts, key=lambda article: (counts[article], article == usual))
        if chosen[beginning] != usual:
            listed[chosen[beginning]].append(beginning)
    print(HEADER)
    for article, beginnings in sorted(listed.items()):
        print(f'WITH_{article.upper()} = """\n{fill(" ".join(beginnings), 100)}\n"""')


if __name__ == "__main__":
    main(sys.argv[1])
