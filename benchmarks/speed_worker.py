"""Times calls to whichever lexsubcon is on the path, for speed.py: one JSON line in, one out."""

import json
import sys
import time

from lexsubcon import Query, Substituter

substituter = Substituter(config=json.loads(sys.argv[1])).load()
CALLS = {
    "suggest": lambda rows: [substituter.suggest(Query(**row)) for row in rows],
    "suggest_many": lambda rows: list(substituter.suggest_many(Query(**row) for row in rows)),
    "augment_many": lambda rows: list(substituter.augment_many(row["text"] for row in rows)),
    "suggest_all": lambda rows: substituter.suggest_all("\n\n".join(row["text"] for row in rows)),
}
for line in sys.stdin:
    call, rows = json.loads(line)
    started = time.perf_counter()
    answers = CALLS[call](rows)
    # A whole text has more answers than rows.
    print((time.perf_counter() - started) * len(rows) / max(1, len(answers)), flush=True)
