"""The targets results/NAME/augmented.*, for the tables in the config key `augment`."""

import math
from pathlib import Path

from lexsubcon.config_sections import Augmentation, Layout, Variation
from lexsubcon.errors import LexSubConError
from lexsubcon.planning.plan import Plan
from lexsubcon.suggesting.settings import augmenting_config

FORMATS = ("jsonl", "parquet", "csv", "tsv")
ROWS_PER_SHARD = 200
MOST_SHARDS = 1000  # each one reads its way through the file
# The config keys that can change a suggestion.
METHOD_KEYS = {
    *("preset", "features", "weights", "standardise", "precision", "window", "sense_method"),
    *("pool", "candidates", "proposal", "gloss", "validation"),
}


def plan_augmentation(plan: Plan) -> None:
    for name, job in plan.config.augment.items():
        try:
            _plan(plan, name, job)
        except LexSubConError as error:  # it must not stop the other targets
            for suffix in FORMATS:
                plan.refusals[str(plan.results / name / f"augmented.{suffix}")] = str(error)


def _plan(plan: Plan, name: str, job: Augmentation) -> None:
    from lexsubcon.augmenting.table import LabelledTable  # slow to import, and seldom needed

    config, path = augmenting_config(plan.config), Path(job.table).expanduser()
    rows = LabelledTable(path, job).source.count
    reading = {"layout": job.model_dump(include=set(Layout.model_fields)), "format": path.suffix}
    declared = config.declared_features()
    settings = {
        **reading,
        "variation": job.model_dump(include=set(Variation.model_fields)),
        "config": config.model_dump(include=METHOD_KEYS),
        "precision": config.precision,
    }
    draws = plan.steps.add(
        "augment",
        settings,
        {"wordnet": plan.flow.wordnet, "word_table": plan.flow.word_table},
        plan.steps.models(*config.hub_roles()),
        min(config.shards or math.ceil(rows / ROWS_PER_SHARD), rows, MOST_SHARDS),
        ranker=config.ranker_file,
        modules=[config.pool_builder()[0], *(declared[each].module for each in config.computed())],
        table=path,
    )
    for suffix in FORMATS:
        plan.steps.add(
            "augmented",
            {**reading, "variants": job.variants},
            {"draws": draws},
            folder=plan.results / name,
            outputs=(f"augmented.{suffix}",),
            table=path,
        )
