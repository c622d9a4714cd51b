"""How often an answer can be used as it stands, now and in the last release.

    python benchmarks/usable.py [FILE]

A model wrote the sentences and the messages in usable/, and labelled the rewritten texts without
knowing whose they were. Those that have no label yet are counted apart, and shuffled into FILE.
"""

import json
import random
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from released import environments

FOLDER = Path(__file__).with_suffix("")
CONFIDENT = 0.5
PROGRAM = """
import json, sys
from lexsubcon import Substituter
sentences, messages = json.load(sys.stdin)
substituter = Substituter()
firsts = [each.substitutes[:1] for each in substituter.suggest_many(sentences)]
firsts = [[(one.text, one.confidence) for one in own] for own in firsts]
variants = [[one.text for one in own] for own in substituter.augment_many(messages)]
print(json.dumps([firsts, variants]))
"""
Pair = tuple[str, str]  # a text, and the same with a substitute


def answers(environment: Mapping[str, str], texts: Sequence[Sequence[str]]) -> list[list]:
    command = [sys.executable, "-c", PROGRAM]
    printed = subprocess.check_output(command, input=json.dumps(texts).encode(), env=environment)
    return json.loads(printed)


def main(unlabelled_file: str | None = None) -> None:
    sentences, messages, rows = (
        (FOLDER / name).read_text("utf-8").splitlines()
        for name in ("sentences.txt", "messages.txt", "judgements.tsv")
    )
    labels = {(old, new): label == "1" for old, new, label in (r.split("\t") for r in rows[1:])}
    unlabelled, table, released = set[Pair](), {}, 0

    def usable(pairs: Sequence[Pair]) -> str:
        unlabelled.update(missing := [each for each in pairs if each not in labels])
        count = f"{sum(labels.get(each, False) for each in pairs)} of {len(pairs)}"
        return count + f" ({len(missing)} unlabelled)" * bool(missing)

    with TemporaryDirectory() as scratch:
        for name, environment in environments(Path(scratch)).items():
            firsts, variants = answers(environment, [sentences, messages])
            rated = {
                (s, new): c for s, own in zip(sentences, firsts, strict=True) for new, c in own
            }
            varied = [(m, new) for m, own in zip(messages, variants, strict=True) for new in own]
            confident = [each for each in rated if rated[each] >= CONFIDENT]
            released = released or len(confident)  # the release comes first
            surest = sorted(rated, key=lambda each: -rated[each])[:released]
            table[name] = {
                "usable first answers": usable(list(rated)),
                "the confident ones": usable(confident),
                "as many of the surest": usable(surest),
                "messages with a variant": f"{sum(map(bool, variants))} of {len(messages)}",
                "usable variants": usable(varied),
            }
    print(tabulate([{"": name} | own for name, own in table.items()], "keys", "github"))
    if unlabelled_file:
        shuffled = random.Random(0).sample(sorted(unlabelled), len(unlabelled))
        Path(unlabelled_file).write_text("".join(f"{a}\t{b}\t\n" for a, b in shuffled), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
