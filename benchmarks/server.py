"""`lexsubcon serve` on loopback: one word against the library, 16 clients, and memory.

python benchmarks/server.py [REQUESTS [TARGETS]]

Memory is read over REQUESTS that go round TARGETS different targets. With few, the caches of
words fill at once, and only a leak would show.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from statistics import median
from typing import Any

import psutil
import requests

from lexsubcon import Substituter
from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.io.manifest import read_manifest

TIMED, CLIENTS, MEMORY_READINGS = 64, 16, 8
SERVE = "from lexsubcon.cli.main import main; main(['serve', '--port=0'])"
Query = dict[str, Any]


def post(url: str, body: Query) -> Any:
    reply = requests.post(url, json=body, timeout=600)
    reply.raise_for_status()
    return reply.json()


def timed(work: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def one_word(url: str, queries: list[Query]) -> None:
    """The two take turns, so a busy machine slows both."""
    library, seconds = Substituter().load(), []
    for query in queries:
        found, direct = timed(partial(library.suggest, **query))
        reply, served = timed(partial(post, f"{url}suggest", query))
        assert reply == found.to_dict()
        seconds.append((direct, served))
    direct, served = map(sum, zip(*seconds, strict=True))
    print(f"one word: {served / len(queries):.3f} s, {served / direct:.2f} times the library's")


def many_clients(url: str, queries: list[Query]) -> None:
    ask = partial(post, f"{url}suggest")
    alone, slow = timed(lambda: list(map(ask, queries)))
    with ThreadPoolExecutor(CLIENTS) as clients:
        shared, quick = timed(lambda: list(clients.map(ask, queries)))
    same = sum(one == other for one, other in zip(alone, shared, strict=True))
    print(f"{CLIENTS} clients: {same} of {len(queries)} answers as for one client,", end=" ")
    print(f"at {slow / quick:.2f} times its throughput")


def beside_a_long_text(url: str, queries: list[Query]) -> None:
    def wait() -> float:
        return median(timed(partial(post, f"{url}suggest", each))[1] for each in queries[:8])

    idle, text = wait(), " ".join(each["text"] for each in queries[:5])
    with ThreadPoolExecutor() as client:
        long = client.submit(post, f"{url}suggest-all", {"text": text})
        busy = wait()
        assert not long.done()
    print(f"beside a long text, a word takes {busy / idle:.1f} times as long")


def memory(url: str, queries: list[Query], count: int, server: psutil.Process) -> None:
    stream, step = cycle(queries), count // MEMORY_READINGS
    with ThreadPoolExecutor(CLIENTS) as clients:
        for done in range(step, count + 1, step):
            list(clients.map(partial(post, f"{url}suggest"), islice(stream, step)))
            print(f"after {done} requests: {server.memory_info().rss / 1e9:.2f} GB")


def main(count: int = 2000, targets: int | None = None) -> None:
    coinco = read_manifest().datasets["coinco"]
    rows = read_split(coinco.splits["dev"], coinco.encoding)
    words = (row for row in rows if row["text"][row["start"] : row["end"]].isalpha())
    queries = [{name: row[name] for name in ("text", "start", "end")} for row in words]
    spread = queries[:: len(queries) // TIMED][:TIMED]
    server = psutil.Popen([sys.executable, "-c", SERVE], stderr=subprocess.PIPE, text=True)
    try:
        url = next(
            found[1] for line in server.stderr if (found := re.search(r"at (http\S+)", line))
        )
        for measure in (one_word, many_clients, beside_a_long_text):
            measure(url, spread)
        memory(url, queries[:targets], count, server)
    finally:
        server.terminate()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
