"""Speed and memory, as ratios to the last release: `python benchmarks/speed.py [ROWS [PART]...]`.

The parts are `cold`, `warm` and `plain`. The systems take turns, each in its own process, so a
busy machine slows them all alike. The release comes from this repository's history.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tabulate import tabulate

from lexsubcon.benchmark.datasets.splits import read_split, subset
from lexsubcon.core.threads import allowed_threads
from lexsubcon.io.manifest import read_manifest
from released import RELEASE, Environments, environments

PROGRAM = "from lexsubcon.cli.main import program; exit(program())"
COLD = {
    "suggest": ["suggest", "They cancelled the *match* because of the heavy rain."],
    "similarity": ["similarity", "The *coast* has a rocky *shore*."],
}
COLD_RUNS = 3
# For each call: how many rows make a turn, and their number as a share of ROWS.
CALLS = {"suggest": (4, 1), "suggest_many": (32, 2), "augment_many": (16, 0.5)}
CALLS["suggest_all"] = (16, 0.5)  # the rows are joined to one text, and the time is for a target
PLAIN_SENTENCES = 30
Rows = Sequence[dict]
Timer = Callable[[str, Rows], float]


def run_once(version: str, arguments: list[str], versions: Environments) -> tuple[float, float]:
    """Seconds, and the peak memory in GB."""
    command = [sys.executable, "-c", PROGRAM, *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, env=versions[version], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed in {version}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def cold(versions: Environments, _: Rows) -> Iterator[dict]:
    """The first run of each prepares its files and fills the disk's cache, and doesn't count."""
    for name, arguments in COLD.items():
        runs = [[run_once(v, arguments, versions) for v in versions] for _ in range(1 + COLD_RUNS)]
        (before, was), (after, memory) = (
            map(median, zip(*own, strict=True)) for own in zip(*runs[1:], strict=True)
        )
        yield {
            "a new process": name,
            f"seconds at {RELEASE}": before,
            "now": after,
            "times as fast": before / after,
            f"peak GB at {RELEASE}": was,
            "GB now": memory,
        }


@contextmanager
def worker(environment: Mapping[str, str], config: dict) -> Iterator[Timer]:
    command = [sys.executable, Path(__file__).with_name("speed_worker.py"), json.dumps(config)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:

        def seconds(call: str, rows: Rows) -> float:
            print(json.dumps([call, rows]), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        seconds("suggest", [])  # waits until it has loaded
        yield seconds


def plain_loop() -> Timer:
    """What the paper's validation costs at the least: a pass of bert-base for each candidate."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def seconds(_: str, rows: Rows) -> float:
        started = time.perf_counter()
        for row in list(rows) * PLAIN_SENTENCES:
            model(**tokenizer(row["text"], return_tensors="pt"))
        return time.perf_counter() - started

    return seconds


def compared(timers: Mapping[str, Timer], call: str, rows: Rows) -> Iterator[dict]:
    size = CALLS[call][0]
    turns = [
        [timer(call, rows[first : first + size]) for timer in timers.values()]
        for first in range(0, len(rows), size)
    ]
    totals = dict(zip(timers, map(sum, zip(*turns, strict=True)), strict=True))
    for name, total in totals.items():
        row = {"call": call, "rows": len(rows), "system": name, "seconds a row": total / len(rows)}
        yield row | {f"times as fast as {RELEASE}": totals[RELEASE] / total}


@contextmanager
def workers(versions: Environments, configs: Mapping[str, dict]) -> Iterator[dict[str, Timer]]:
    with ExitStack() as stack:
        timers = {RELEASE: stack.enter_context(worker(versions[RELEASE], {}))}
        yield timers | {
            n: stack.enter_context(worker(versions["now"], c)) for n, c in configs.items()
        }


def warm(versions: Environments, rows: Rows) -> Iterator[dict]:
    """No sentence comes twice."""
    with workers(versions, {"quick": {}}) as timers:
        first, unit = 0, len(rows) / sum(share for _, share in CALLS.values())
        for call, (_, share) in CALLS.items():
            yield from compared(timers, call, rows[first : (first := first + int(share * unit))])


def plain(versions: Environments, rows: Rows) -> Iterator[dict]:
    with workers(versions, {"quick": {}}) as timers:
        yield from compared(timers | {"the plain loop": plain_loop()}, "suggest", rows[:12])


def targets(count: int) -> list[dict]:
    """From CoInCo dev, with distinct lemmas and sentences. Their lemmas are not passed on."""
    dataset = read_manifest().datasets["coinco"]
    rows = read_split(dataset.splits["dev"], dataset.encoding)
    words = (row for row in rows if row["text"][row["start"] : row["end"]].isalpha())
    by_text = {row["text"]: row for row in {row["lemma"]: row for row in words}.values()}
    chosen = sorted(subset(by_text, count), key=lambda text: text[::-1])
    return [{name: by_text[text][name] for name in ("text", "start", "end")} for text in chosen]


def main(count: str = "96", *parts: str) -> None:
    rows = targets(int(int(count) * sum(share for _, share in CALLS.values())))
    print(f"{allowed_threads()} threads")
    with TemporaryDirectory() as scratch:
        versions = environments(Path(scratch))
        for part in (cold, warm, plain):
            if part.__name__ in parts or not parts:
                table = list(part(versions, rows))
                print("", tabulate(table, "keys", "github", floatfmt=".3g"), sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
