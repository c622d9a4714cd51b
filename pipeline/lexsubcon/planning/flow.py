"""The data flow: the cached stages, and what each one reads."""

import math
from collections.abc import Mapping
from pathlib import Path

from lexsubcon.config import Config
from lexsubcon.datasets.manifest import Dataset, Table, read_manifest
from lexsubcon.errors import LexSubConError
from lexsubcon.planning.step import Step
from lexsubcon.planning.steps import Steps

INSTANCES_PER_SHARD = 500
# Below this, embedding only the glosses that come up is quicker than building the table.
INSTANCES_FOR_GLOSS_TABLE = 1000
ENCODER_FILE = "{key}/encoder/lexsubcon.json"
PRUNER_FILES = ("{key}/candidates.parquet", "{key}/pruner.json")


class Flow:
    def __init__(self, config: Config, datasets: Mapping[str, Dataset], steps: Steps) -> None:
        self.config, self.datasets, self.steps = config, datasets, steps
        self.wordnet = steps.add("wordnet", {"checksums": read_manifest().wordnet.files})
        self._window = {"window": config.window}
        self._precision = {"precision": config.precision}
        self.word_table = self._table("word_table", {}, "masked_lm", "senses")
        self._gloss_table = self._table("gloss_table", {"word_table": self.word_table}, "senses")

    def scoring(self, instances: Step, size: int, encoder_data: str) -> dict[str, Step]:
        """The steps from these instances to every feature, by name."""
        config = self.config
        shards = min(config.shards or math.ceil(size / INSTANCES_PER_SHARD), size)
        tabled = config.pool.mode == "wide" and size >= INSTANCES_FOR_GLOSS_TABLE
        optional = {"gloss_table": self._gloss_table} if tabled else {}
        encoder = self.encoder(self.pairs(encoder_data))
        known = {"instances": instances, "finetuned_encoder": encoder}
        known |= {**optional, "pool": self._pool(instances, shards, optional)}
        known["candidates"] = self._candidates(instances, known["pool"])
        for feature in config.declared_features():
            known[feature] = self.feature(feature, known, shards)
        for feature, table in config.outside.features.items():
            known[feature] = self.steps.add(
                "outside_feature",
                {"name": feature, "missing": config.outside.missing, **_format(table)},
                {"candidates": known["candidates"]},
                table=Path(table).expanduser(),
            )
        return known

    def ranker_training(self, name: str) -> dict[str, Step]:
        """What `train_ranker` reads."""
        instances, shards = self._training_instances(name, self.config.limit)
        candidates = self.steps.add(
            "train_pruner",
            {**self._window, "options": self.config.candidates.model_dump()},
            {"instances": instances, "pool": self._pool(instances, shards)},
            outputs=PRUNER_FILES,
        )
        inputs = {"instances": instances, "candidates": candidates}
        return inputs | {"validation": self.feature("validation", inputs, shards)}

    def generative_instances(
        self, name: str, split: str, training: bool = False
    ) -> tuple[Step, int]:
        """The step and its size."""
        outside = self.config.outside
        instances, size = self._instances(name, split, self.config.limit, training)
        if outside.candidates:
            instances = self.steps.add(
                "outside_candidates",
                {"keep_own": outside.keep_own, **_format(outside.candidates)},
                {"instances": instances},
                table=Path(outside.candidates).expanduser(),
            )
        return instances, size

    def ranking_instances(self, name: str, split: str) -> tuple[Step, int]:
        """The step and its size. Of a user's table, it has the rows with gold."""
        labelled = bool(self.datasets[name].table)
        instances, size = self._instances(name, split, self.config.limit, training=labelled)
        whole, _ = self._instances(name, "all", None, training=labelled)
        return self.steps.add("gold_candidates", {}, {"instances": instances, "whole": whole}), size

    def _instances(
        self, name: str, split: str, limit: int | None, training: bool = False
    ) -> tuple[Step, int]:
        if table := self.datasets[name].table:
            return self._tagging(table, limit, training)
        splits = self.datasets[name].splits_of(split)
        if not training:
            splits = [each.model_copy(update={"not_for_training": None}) for each in splits]
        settings = {
            "splits": [each.model_dump() for each in splits],
            "encoding": self.datasets[name].encoding,
            "checksums": [
                file.checksum() for each in splits for file in (each.sentences, each.gold)
            ],
            "limit": limit,
        }
        size = sum(each.usable_items for each in splits)
        return self.steps.add("instances", settings), min(size, limit or size)

    def _tagging(self, table: Table, limit: int | None, training: bool) -> tuple[Step, int]:
        size = table.labelled if training else table.rows
        if not size:
            raise LexSubConError(f"{table.path} has no column gold, so nothing can train on it")
        settings = {"labelled": size < table.rows, "limit": limit, "format": table.path.suffix}
        step = self.steps.add(
            "tagging",
            settings | self._precision,
            {"wordnet": self.wordnet},
            self.steps.models("masked_lm"),
            table=table.path,
        )
        return step, min(size, limit or size)

    def _training_instances(self, name: str, limit: int | None = None) -> tuple[Step, int]:
        """The step and its number of shards, which the config's `shards` doesn't reach."""
        if not (split := self.datasets[name].training_split):
            raise LexSubConError(f"nothing may be trained on {name}: it overlaps CoInCo test")
        instances, size = self._instances(name, split, limit, training=True)
        return instances, math.ceil(size / INSTANCES_PER_SHARD)

    def _table(self, name: str, inputs: Mapping[str, Step], *roles: str) -> Step:
        inputs = {"wordnet": self.wordnet, **inputs}
        return self.steps.add(name, self._precision, inputs, self.steps.models(*roles))

    def _pool(
        self, instances: Step, shards: int, optional: Mapping[str, Step] | None = None
    ) -> Step:
        module, options = self.config.pool_builder()
        settings = {**self._window, **self._precision, "module": module, "options": options}
        inputs = {"instances": instances, "wordnet": self.wordnet, **(optional or {})}
        if self.config.pool.mode == "wide":
            inputs["word_table"] = self.word_table
        models = self.steps.models("masked_lm", "senses")
        return self.steps.add("pool", settings, inputs, models, shards)

    def _candidates(self, instances: Step, pool: Step) -> Step:
        config, wide = self.config, self.config.pool.mode == "wide"
        return self.steps.add(
            "candidates",
            {**self._window, "options": config.candidates.model_dump()},
            {"instances": instances, "pool": pool},
            shards=pool.shards,
            stage="prune" if wide else None,
            ranker=config.ranker_file if wide else None,
        )

    def feature(self, name: str, known: Mapping[str, Step], shards: int) -> Step:
        """`known` has the steps that a feature may declare, by name."""
        feature = self.config.declared_features()[name]
        settings = {"module": feature.module, "tables": feature.tables, **self._window}
        settings |= {"options": self.config.options(feature), **self._precision}
        inputs = {table: known[table] for table in ("instances", "candidates", *feature.tables)}
        inputs |= {file: known[file] for file in feature.files if file in known}
        models = {role: known.get(role) or self.steps.models(role)[role] for role in feature.models}
        return self.steps.add(
            name,
            settings,
            {**inputs, "wordnet": self.wordnet},
            models,
            shards,
            stage="feature",
            ranker=self.config.ranker_file if "ranker" in feature.files else None,
        )

    def pairs(self, dataset: str) -> Step:
        """`split`, `limit` and `shards` concern what is scored, so none of them reaches this."""
        config, add = self.config, self.steps.add
        instances, shards = self._training_instances(dataset)
        translated, translating_shards = self._training_instances(
            dataset, config.finetuning.back_translations
        )
        translator = {"translator": self.steps.translator()}
        back_translation = add(
            "back_translation",
            self._window,
            {"instances": translated},
            translator,
            translating_shards,
        )
        inputs = {"instances": instances, "back_translation": back_translation}
        if config.finetuning.labels.wrong is not None:
            inputs["candidates"] = self._candidates(instances, self._pool(instances, shards))
        settings = {**self._window, "sense_method": config.sense_method}
        inputs["wordnet"] = self.wordnet
        return add("pairs", settings, inputs, self.steps.models("senses"))

    def encoder(self, pairs: Step) -> Step:
        config, add = self.config, self.steps.add
        options = config.finetuning.model_dump(exclude={"dataset", "back_translations"})
        training = {"labels": options.pop("labels"), "options": {**options, "seed": config.seed}}
        models = self.steps.models("sentence_encoder")
        return add("finetune", training, {"pairs": pairs}, models, outputs=(ENCODER_FILE,))


def _format(table: str) -> dict[str, str]:
    """A table counts by its content, and its suffix says how that is read."""
    return {"format": Path(table).suffix}
