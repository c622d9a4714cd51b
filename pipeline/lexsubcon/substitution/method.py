"""The workflow's scoring stages, one after another in this process."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module

import polars as pl

from lexsubcon.config import Config
from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import with_proposals
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates import mixup_selection
from lexsubcon.substitution.features.items import make_items
from lexsubcon.substitution.one_pass import stages as one_pass
from lexsubcon.substitution.ranker import applying
from lexsubcon.substitution.ranking import by_instance, rank
from lexsubcon.substitution.suggestions import Ranked


def rank_lemmas(
    instances: Sequence[Instance], toolkit: Toolkit, config: Config
) -> list[list[Ranked]]:
    """For each instance, by every feature that the config lists."""
    found = by_instance(rank_instances(instances, toolkit, config), config.weights)
    return [found.get(each.id, []) for each in instances]


def rank_instances(instances: Sequence[Instance], toolkit: Toolkit, config: Config) -> pl.DataFrame:
    return rank_tables(compute_tables(instances, toolkit, config, config.features), config)


def compute_tables(
    instances: Sequence[Instance], toolkit: Toolkit, config: Config, features: Iterable[str]
) -> dict[str, pl.DataFrame]:
    """The pool, the candidates, these features and any that they read. `instances` isn't empty."""
    if "one_pass" in config.features:
        proposals = one_pass.build_pool(instances, toolkit, count=config.candidates.count)
        instances = with_proposals(instances, proposals)
    near = [instance.window(config.window) for instance in instances]
    module, options = config.pool_builder()
    pool = import_module(module).build_pool(near, toolkit, **options)
    if config.pool.mode == "wide":
        chosen = applying.choose_candidates(near, pool, toolkit, count=config.candidates.count)
    else:
        limits = config.candidates.model_dump()
        chosen = mixup_selection.choose_candidates(near, pool, toolkit, **limits)
    tables: dict[str, pl.DataFrame] = {"pool": pool, "candidates": chosen}
    declared = config.declared_features()

    def compute(name: str) -> pl.DataFrame:
        feature = declared[name]
        read = {table: tables[table] for table in ("candidates", *feature.tables)}
        items = make_items(near if feature.has_window else instances, read)
        score = import_module(feature.module).score
        table: pl.DataFrame = score(items, toolkit, **config.options(feature))
        return table

    waiting = config.with_those_read(features)
    while ready := [name for name in waiting if tables.keys() >= set(declared[name].tables)]:
        tables |= zip(ready, toolkit.map(compute, ready), strict=True)
        waiting = [name for name in waiting if name not in tables]
    return tables


def rank_tables(tables: Mapping[str, pl.DataFrame], config: Config) -> pl.DataFrame:
    features = {name: tables[name] for name in config.features}
    return rank(tables["candidates"], features, config.weights, config.standardise)
