"""The speed of ranking one target, as a ratio to a plain loop over 30 substituted sentences.

Make results/ls07/metrics.json, then run `python benchmarks/speed.py [ITEMS]`. The systems take
turns on each item, with the same threads, so a busy machine slows them all alike.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
import torch
from transformers import AutoModel, AutoTokenizer

from lexsubcon import tables
from lexsubcon.config import load_config
from lexsubcon.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.scoring import rank_instances
from workflow_toolkit import as_instances, load_toolkit

RESULTS = Path("results/ls07")
BASELINE_SENTENCES = 30
WITHOUT_ENCODER = ["proposal", "gloss", "validation", "learned"]
SYSTEMS = {
    "default, without the fine-tuned encoder": {"features": WITHOUT_ENCODER},
    "default, with it": {},
    "default, only `learned`, which has all the weight": {"features": ["learned"]},
    "default in fp32, without the encoder": {"features": WITHOUT_ENCODER, "precision": "full"},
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
        print(f"| {name} | {mean:.3f} | {means['the plain loop'] / mean:.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
