"""What each feature's weight does, on CoInCo dev's held-out fold and on LS07 trial.

Make results/coinco/adapters/record.json, and results/ls07/metrics.json with `split=trial`, both
with the preset and its features. Then run `python benchmarks/weights.py [PRESET] [FEATURE...]`.
"""

import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import product

import polars as pl

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.config import Config, load_config
from lexsubcon.config.adapters import TRAINED_BY
from lexsubcon.config.library import find_encoder
from lexsubcon.core.schemas import as_instances
from lexsubcon.substitution.features.items import make_items
from lexsubcon.substitution.ranking import rank
from lexsubcon.substitution.training.ranker_fitting import measure
from training_tables import read_step, read_training_table
from workflow_graph import planned

TRAINED_WEIGHTS = (0, 0.3, 1)
OTHER_WEIGHTS = (0.1, 0.3)
Tables = dict[str, pl.DataFrame]


def held_out(config: Config) -> Tables:
    """The candidates are the pruner's alone. The fine-tuned encoder never saw CoInCo."""
    made = planned("adapters", "coinco", preset=config.preset)[0].made
    found = {name: read_step(made[f"held_out/{name}"][0]) for name in TRAINED_BY}
    found |= {name: read_step(made[name][0]) for name in ("instances", "candidates", "learned")}
    found |= {name: read_training_table(name) for name in ("pool", "validation")}
    unseen = found["trained_slot"]["instance",].unique()
    found = {n: t.join(unseen, on="instance", maintain_order="left") for n, t in found.items()}
    if missing := [name for name in config.features if name not in found]:
        encoder = find_encoder(config.results_folder / "ls07") if "sentence" in missing else None
        toolkit = open_toolkit(config, encoder)
        instances = [each.window(config.window) for each in as_instances(found["instances"])]
        items = make_items(instances, found)
        for name in missing:
            feature = config.declared_features()[name]
            score = import_module(feature.module).score
            found[name] = score(items, toolkit, **config.options(feature))
    return found


def trial(config: Config) -> Tables:
    steps = planned(
        "metrics", "ls07", preset=config.preset, features=config.features, split="trial"
    )
    scored = {step.rule: step for step in steps if step.run.task == "proposing"}
    return {name: read_step(scored[name]) for name in ("instances", "candidates", *config.features)}


def figures(tables: Tables, weights: Mapping[str, float]) -> str:
    ranking = rank(tables["candidates"], {name: tables[name] for name in weights}, weights, True)
    metrics = measure(ranking, ranking["score"].to_numpy(), tables["instances"])
    return "{best:.2f} / {oot:.2f} / {p_at_1:.1f}".format(**metrics)


def weightings(config: Config) -> Iterator[dict[str, float]]:
    for pair in product(TRAINED_WEIGHTS, repeat=2):
        yield {"learned": 1, **dict(zip(TRAINED_BY, pair, strict=True))}
    usual = config.blend_weights()
    yield usual
    for name, weight in product([n for n in config.features if n not in usual], OTHER_WEIGHTS):
        yield {**usual, name: weight}


def main(preset: str = "default", *others: str) -> None:
    config = load_config({"preset": preset, "features": ["learned", *TRAINED_BY, *others]})
    sets = held_out(config), trial(config)
    print("| weights | CoInCo dev, held out | LS07 trial |\n| --- | --- | --- |")
    for weights in weightings(config):
        named = ", ".join(f"{name} {weight}" for name, weight in weights.items())
        print("|", " | ".join([named, *(figures(each, weights) for each in sets)]), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
