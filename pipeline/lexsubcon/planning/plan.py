"""The data flow: which steps a config asks for, and what each one reads."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from lexsubcon.config import EXECUTION_KEYS, Config
from lexsubcon.datasets.manifest import Table, own_dataset, read_manifest
from lexsubcon.errors import LexSubConError
from lexsubcon.planning.step import Step
from lexsubcon.planning.steps import Steps

INSTANCES_PER_SHARD = 500
# Below this, embedding only the glosses that come up is quicker than building the table.
INSTANCES_FOR_GLOSS_TABLE = 1000
ENCODER_FILE = "{key}/encoder/lexsubcon.json"
PRUNER_FILES = ("{key}/candidates.parquet", "{key}/pruner.json")
RANKER_FILE = "ranker.json"
RANK_FILES = ("ranking.parquet", "predictions.best", "predictions.oot")
SUBSTITUTES_FILES = ("substitutes.csv", "substitutes.jsonl")
METRICS_FILES = ("metrics.json", "config.yaml")


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = Path(config.results_dir).expanduser()
        self.cache = self.results / "cache"
        own = {
            name: own_dataset(files.model_dump(exclude_none=True))
            for name, files in config.datasets.items()
        }
        self.datasets = read_manifest().datasets | own
        self.steps = Steps(config, self.cache)
        self.wordnet = self.steps.add("wordnet", {"checksums": read_manifest().wordnet.files})
        self._window = {"window": config.window}
        self._precision = {"precision": config.precision}
        self.word_table = self._table("word_table", {}, "masked_lm", "senses")
        self._gloss_table = self._table("gloss_table", {"word_table": self.word_table}, "senses")
        for name, dataset in self.datasets.items():
            self._plan_metrics(name)
            if config.learns and (not dataset.table or dataset.table.labelled):
                self._plan_ranker(name)

    def job(self, output: str) -> tuple[Step, int]:
        """The step and the shard that write this file."""
        return self.steps.by_output[output]

    def describe(self, output: str, threads: int) -> str:
        """The argument of `python -m lexsubcon.stages` for the job that writes this file."""
        step, shard = self.job(output)
        description = {
            "name": step.name,
            "module": step.module,
            "key": step.key,
            "settings": step.settings,
            "inputs": step.input_paths(shard) | {n: [str(p)] for n, p in step.files.items()},
            "models": list(step.models),
            "outputs": step.paths(shard),
            "shard": shard,
            "shards": step.shards,
            "device": self.config.device,
            "threads": threads,
        }
        return json.dumps(description, sort_keys=True)

    def _plan_metrics(self, name: str) -> None:
        config, dataset = self.config, self.datasets[name]
        splits = dataset.split_names(config.split)
        instances, size = self._instances(name, splits, config.limit)
        shards = min(config.shards or math.ceil(size / INSTANCES_PER_SHARD), size)
        tabled = config.pool.mode == "wide" and size >= INSTANCES_FOR_GLOSS_TABLE
        optional = {"gloss_table": self._gloss_table} if tabled else {}
        trained_on = config.finetuning.dataset or dataset.encoder_trained_on
        known = {"instances": instances, "finetuned_encoder": self._encoder(trained_on), **optional}
        known["pool"] = self._pool(instances, shards, optional)
        known["candidates"] = self._candidates(instances, known["pool"])
        for feature in config.declared_features():
            known[feature] = self._feature(feature, known, shards)

        folder = self.results / name
        shown = {t: self._merge(known[t], folder, t) for t in ("instances", "pool", "candidates")}
        shown |= {f: self._merge(known[f], folder / "features", f) for f in config.features}
        weighing = {"weights": config.weights, "standardise": config.standardise}
        rank = self.steps.add("rank", weighing, shown, folder=folder, outputs=RANK_FILES)
        settings = {
            "dataset": name,
            "split": "all" if config.split == "all" else splits[0],
            "trained_on": f"{trained_on} {self.datasets[trained_on].training_split}",
            "config": config.model_dump(exclude=EXECUTION_KEYS),
            "ranker_settings": config.ranker_settings(),
        }
        inputs = {"instances": shown["instances"], "rank": rank}
        if dataset.table:
            learned = {"learned": shown["learned"]} if "learned" in shown else {}
            inputs["substitutes"] = self.steps.add(
                "substitutes",
                {"weights": config.weights},
                {**inputs, **learned, "wordnet": self.wordnet},
                folder=folder,
                outputs=SUBSTITUTES_FILES,
                table=dataset.table.path,
            )
        ranker = config.ranker_file if config.pool.mode == "wide" else None
        self.steps.add(
            "metrics", settings, inputs, folder=folder, outputs=METRICS_FILES, ranker=ranker
        )

    def _plan_ranker(self, name: str) -> None:
        config, dataset = self.config, self.datasets[name]
        instances, shards = self._training_instances(name, config.limit)
        candidates = self.steps.add(
            "train_pruner",
            {**self._window, "options": config.candidates.model_dump()},
            {"instances": instances, "pool": self._pool(instances, shards)},
            outputs=PRUNER_FILES,
        )
        inputs = {"instances": instances, "candidates": candidates}
        inputs["validation"] = self._feature("validation", inputs, shards)
        data = {"dataset": name, "split": dataset.training_split, "credit": dataset.credit}
        settings = {"trained_on": data, "ranker_settings": config.ranker_settings()}
        folder = self.results / name
        self.steps.add("train_ranker", settings, inputs, folder=folder, outputs=(RANKER_FILE,))

    def _instances(
        self, name: str, split_names: list[str], limit: int | None, training: bool = False
    ) -> tuple[Step, int]:
        if table := self.datasets[name].table:
            return self._tagging(table, limit, training)
        splits = [self.datasets[name].splits[split] for split in split_names]
        if not training:
            splits = [split.model_copy(update={"not_for_training": None}) for split in splits]
        settings = {
            "splits": [split.model_dump() for split in splits],
            "encoding": self.datasets[name].encoding,
            "checksums": [
                file.checksum() for each in splits for file in (each.sentences, each.gold)
            ],
            "limit": limit,
        }
        size = sum(split.usable_items for split in splits)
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
        split = self.datasets[name].training_split
        instances, size = self._instances(name, [split], limit, training=True)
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

    def _feature(self, name: str, known: Mapping[str, Step], shards: int) -> Step:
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

    def _encoder(self, dataset: str) -> Step:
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
        pairs = add(
            "pairs", settings, {**inputs, "wordnet": self.wordnet}, self.steps.models("senses")
        )
        options = config.finetuning.model_dump(exclude={"dataset", "back_translations"})
        training = {"labels": options.pop("labels"), "options": {**options, "seed": config.seed}}
        models = self.steps.models("sentence_encoder")
        return add("finetune", training, {"pairs": pairs}, models, outputs=(ENCODER_FILE,))

    def _merge(self, step: Step, folder: Path, name: str) -> Step:
        outputs = (f"{name}.parquet",)
        return self.steps.add("merge", {}, {"shards": step}, folder=folder, outputs=outputs)
