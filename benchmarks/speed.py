"""The speed of ranking one target, as a ratio to a plain loop over 30 substituted sentences.

Make results/ls07/metrics.json, then run `python benchmarks/speed.py [ITEMS]`. The systems take
turns on each item, with the same threads, so a busy machine slows them all alike. Then
`lexsubcon suggest --input` runs on one item, on the same items, and on ten times as many.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl
import psutil
import torch
from transformers import AutoModel, AutoTokenizer

from lexsubcon import Substituter
from lexsubcon.config import load_config
from lexsubcon.config.adapters import TRAINED_BY
from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import as_instances
from lexsubcon.io import tables
from lexsubcon.lexicon import inflection
from lexsubcon.substitution.method import rank_instances
from workflow_toolkit import load_toolkit

RESULTS = Path("results/ls07")
BASELINE_SENTENCES = 30
WITHOUT_ENCODER = ["proposal", "gloss", "validation", "learned", *TRAINED_BY]
SYSTEMS = {
    "default, without the fine-tuned encoder": {"features": WITHOUT_ENCODER},
    "default, with it": {},
    "default, with learned alone": {"features": ["learned"]},
    "default in fp32, without the encoder": {"features": WITHOUT_ENCODER, "precision": "full"},
    "large, without the encoder": {"preset": "large", "features": [*WITHOUT_ENCODER, "entailment"]},
    # It borrows the default's fine-tuned encoder, which is the same size as its own.
    "paper-small": {"preset": "paper-small"},
}
System = Callable[[Instance], object]


def plain_loop() -> System:
    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    ranking = tables.read(RESULTS / "ranking.parquet").filter(pl.col("rank") <= BASELINE_SENTENCES)
    words = dict(ranking.group_by("instance").agg("word").iter_rows())

    @torch.inference_mode()
    def run(instance: Instance) -> None:
        for word in words[instance.id]:
            model(**tokenizer(instance.left + word + instance.right, return_tensors="pt"))

    return run


def method(overrides: dict[str, object]) -> System:
    config = load_config(overrides)
    toolkit = load_toolkit(config)
    return lambda instance: rank_instances([instance], toolkit, config)


def seconds(system: System, instance: Instance) -> float:
    for cached in (inflection.inflect, inflection.forms, inflection.lemmas):
        cached.cache_clear()  # the systems share these
    started = time.perf_counter()
    system(instance)
    return time.perf_counter() - started


def run_command(instances: Sequence[Instance]) -> tuple[float, float]:
    """Seconds and peak GB of `suggest --input`, given no lemma or part of speech."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "in.jsonl")
        rows = [{"text": each.text, "start": each.start, "end": each.end} for each in instances]
        pl.DataFrame(rows).write_ndjson(source)
        program = Path(sys.executable).with_name("lexsubcon")
        command = [program, "suggest", "--input", source, "--output", source.with_stem("out")]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
        if process.returncode:
            raise SystemExit("suggest failed")
        return time.perf_counter() - started, peak / 1e9


def report_command(files: Sequence[Sequence[Instance]], baseline: float) -> None:
    """The first file has one row, which gives the time to start."""
    (starting, _), *runs = map(run_command, files)
    print(f"\n`suggest --input` takes {starting:.0f} s to start. After that:\n")
    print(
        "| rows | seconds | times as fast as the plain loop | peak GB |\n| --- | --- | --- | --- |"
    )
    for rows, (total, peak) in zip(map(len, files[1:]), runs, strict=True):
        ratio = baseline * rows / (total - starting)
        print(f"| {rows} | {total - starting:.0f} | {ratio:.1f} | {peak:.2f} |")


def main(count: int = 100) -> None:
    table = tables.read(RESULTS / "instances.parquet").sample(fraction=1, shuffle=True, seed=0)
    distinct = table.unique("lemma", keep="first", maintain_order=True)
    loader, *instances = as_instances(distinct.head(count + 1))
    systems = {"the plain loop": plain_loop()} | {n: method(c) for n, c in SYSTEMS.items()}
    for system in systems.values():
        system(loader)  # loads the models and tables
    times = pl.DataFrame(
        {name: seconds(system, instance) for name, system in systems.items()}
        for instance in instances
    )
    print(f"{len(instances)} items, {torch.get_num_threads()} threads\n")
    print("| system | seconds a target | times as fast as the plain loop |\n| --- | --- | --- |")
    means = times.mean().row(0, named=True)
    for name, mean in means.items():
        print(f"| {name} | {mean:.3f} | {means['the plain loop'] / mean:.1f} |", flush=True)
    del systems
    Substituter().load()  # builds its tables, if need be
    files = [[loader], instances, as_instances(table.head(10 * count))]
    report_command(files, means["the plain loop"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
