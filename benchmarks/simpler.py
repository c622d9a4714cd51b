"""How often the first commoner substitute is right on LS07 trial, by its confidence."""

from itertools import pairwise

from lexsubcon import Query, Substituter
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon.frequency import zipf

EDGES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1)


def main() -> None:
    ls07 = read_manifest().datasets["ls07"]
    rows = read_split(ls07.splits["trial"], ls07.encoding)
    queries = (Query(row["text"], start=row["start"], end=row["end"]) for row in rows)
    firsts = []
    for row, found in zip(rows, Substituter().suggest_many(queries, top=40), strict=True):
        gold = {each["substitute"] for each in row["gold"]}
        commoner = [one for one in found.substitutes if one.frequency > zipf(found.target)]
        firsts += [(one.confidence, one.lemma in gold) for one in commoner[:1]]
    for low, high in pairwise(EDGES):
        right = [is_right for confidence, is_right in firsts if low <= confidence < high]
        print(f"confidence {low} to {high}: {sum(right)} of {len(right)} are gold words")


if __name__ == "__main__":
    main()
