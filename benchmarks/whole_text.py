"""How the time of `suggest_all` grows with the text, on CoInCo dev's 72,000 characters.

python benchmarks/whole_text.py [CHARACTERS...]
"""

import json
import sys
import time

from lexsubcon import Substituter
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.io.manifest import read_manifest
from lexsubcon.substitution.suggestions import whole_text_dict


def main(sizes: list[int]) -> None:
    coinco = read_manifest().datasets["coinco"]
    rows = read_split(coinco.splits["dev"], coinco.encoding)
    sentences = " ".join(dict.fromkeys(row["text"] for row in rows))
    substituter, first = Substituter().load(), None
    for size in sizes:
        text, started = sentences[:size], time.perf_counter()
        found = substituter.suggest_all(text, prefer="simpler")
        rate = (time.perf_counter() - started) / len(text)
        first = first or rate
        megabytes = len(json.dumps(whole_text_dict(text, found))) / 1e6
        print(
            f"{len(text):,} characters: {len(found)} suggestions, {megabytes:.1f} MB of JSON, "
            f"{rate * len(text):.0f} s, {rate / first:.2f} times the first's time for a character"
        )


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 72_000])
