"""The workflow's scoring stages, one after another in this process."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from importlib import import_module

import polars as pl

from lexsubcon.config import Config
from lexsubcon.core.instances import Instance
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates import mixup_selection, wide_passes
from lexsubcon.substitution.features import slot
from lexsubcon.substitution.features.items import make_items
from lexsubcon.substitution.ranker import applying
from lexsubcon.substitution.ranking import rank


def compute_tables(
    instances: Sequence[Instance], toolkit: Toolkit, config: Config, features: Iterable[str]
) -> dict[str, pl.DataFrame]:
    """The pool, the candidates, these features and any that they read. `instances` isn't empty."""
    instances = [instance.window(config.window) for instance in instances]
    module, options = config.pool_builder()
    pool = import_module(module).build_pool(instances, toolkit, **options)
    if config.pool.mode == "wide":
        chosen = applying.choose_candidates(instances, pool, toolkit, count=config.candidates.count)
    else:
        chosen = mixup_selection.choose_candidates(
            instances, pool, toolkit, **config.candidates.model_dump()
        )
    tables: dict[str, pl.DataFrame] = {"pool": pool, "candidates": chosen}
    declared = config.declared_features()

    def compute(name: str) -> pl.DataFrame:
        score = import_module(declared[name].module).score
        table: pl.DataFrame = score(items, toolkit, **config.options(declared[name]))
        return table

    waiting = config.with_those_read(features)
    while ready := [name for name in waiting if tables.keys() >= set(declared[name].tables)]:
        read = {"candidates"}.union(*(declared[name].tables for name in ready))
        items = make_items(instances, {name: tables[name] for name in read})
        tables |= zip(ready, toolkit.map(compute, ready), strict=True)
        waiting = [name for name in waiting if name not in tables]
    return tables


def read_ahead(instance: Instance, toolkit: Toolkit, config: Config, background: Executor) -> None:
    """Starts the passes that need only the sentence, for a later `compute_tables`."""
    seen, computed = instance.window(config.window), config.computed()
    if config.pool.mode == "wide":
        wide_passes.read_ahead(seen, toolkit, background)
    if config.validation.mode == "slot" and "validation" in computed:
        slot.read_ahead(seen, toolkit, background, slot_depth=config.validation.slot_depth)


def rank_instances(instances: Sequence[Instance], toolkit: Toolkit, config: Config) -> pl.DataFrame:
    """The ranking by every feature that the config lists."""
    return rank_tables(compute_tables(instances, toolkit, config, config.features), config)


def rank_tables(tables: Mapping[str, pl.DataFrame], config: Config) -> pl.DataFrame:
    features = {name: tables[name] for name in config.features}
    return rank(tables["candidates"], features, config.weights, config.standardise)
