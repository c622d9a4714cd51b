"""The data flow: which steps a config asks for, and what each one reads."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexsubcon.config import EXECUTION_KEYS, Config
from lexsubcon.datasets.manifest import read_manifest
from lexsubcon.features.registry import FEATURES
from lexsubcon.models.hub import folder_files, local_folder
from lexsubcon.planning.codehash import code_hash
from lexsubcon.planning.stand_in import stand_in_retired
from lexsubcon.planning.step import Step

INSTANCES_PER_SHARD = 500
SHARD_FILE = "{key}/{shard}.parquet"
PIN_FILE = "{key}/pins.json"
ENCODER_FILE = "{key}/encoder/lexsubcon.json"
RANK_FILES = ("ranking.parquet", "predictions.best", "predictions.oot")
METRICS_FILES = ("metrics.json", "config.yaml")


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.results = Path(config.results_dir).expanduser()
        self.cache = self.results / "cache"
        self.datasets = read_manifest().datasets
        self._by_output: dict[str, tuple[Step, int]] = {}
        self._wordnet = self._cached("wordnet", {"checksums": read_manifest().wordnet.files})
        for name in self.datasets:
            self._plan_dataset(name)

    def job(self, output: str) -> tuple[Step, int]:
        """The step and the shard that write this file."""
        return self._by_output[output]

    def describe(self, output: str, threads: int) -> str:
        """The argument of `python -m lexsubcon.stages` for the job that writes this file."""
        step, shard = self.job(output)
        description = {
            "name": step.name,
            "module": step.module,
            "key": step.key,
            "settings": step.settings,
            "inputs": step.input_paths(shard),
            "models": list(step.models),
            "outputs": step.paths(shard),
            "shard": shard,
            "shards": step.shards,
            "device": self.config.device,
            "threads": threads,
        }
        return json.dumps(description, sort_keys=True)

    def translator(self) -> Step:
        chosen = self.config.models.translator
        names = {f"translator_{pair}": name for pair, name in chosen if pair != "stand_in"}
        step = self._fetch(names, chosen.stand_in)
        return self._fetch(names) if stand_in_retired(step) else step

    def _plan_dataset(self, name: str) -> None:
        config, dataset = self.config, self.datasets[name]
        splits = dataset.split_names(config.split)
        instances, size = self._instances(name, splits, config.limit)
        shards = min(config.shards or math.ceil(size / INSTANCES_PER_SHARD), size)
        trained_on = config.finetuning.dataset or dataset.encoder_trained_on
        tables = self._scoring(instances, shards, self._encoder(trained_on))

        folder = self.results / name
        shown = {"instances": self._merge(instances, folder)}
        shown |= {table: self._merge(tables[table], folder) for table in ("pool", "candidates")}
        shown |= {f: self._merge(tables[f], folder / "features") for f in config.features}
        rank = self._step("rank", folder, RANK_FILES, {"weights": config.weights}, shown)
        settings = {
            "dataset": name,
            "split": "all" if config.split == "all" else splits[0],
            "trained_on": f"{trained_on} {self.datasets[trained_on].training_split}",
            "config": config.model_dump(exclude=EXECUTION_KEYS),
        }
        inputs = {"instances": shown["instances"], "rank": rank}
        self._step("metrics", folder, METRICS_FILES, settings, inputs)

    def _instances(self, name: str, split_names: list[str], limit: int | None) -> tuple[Step, int]:
        splits = [self.datasets[name].splits[split] for split in split_names]
        checksums = [file.checksum() for split in splits for file in (split.sentences, split.gold)]
        settings = {"dataset": name, "splits": split_names, "limit": limit, "checksums": checksums}
        size = sum(split.items for split in splits)
        return self._cached("instances", settings), min(size, limit or size)

    def _scoring(self, instances: Step, shards: int, encoder: Step) -> dict[str, Step]:
        config = self.config
        window = {"window": config.window}
        common = {"instances": instances, "wordnet": self._wordnet}
        options = {**config.pool.model_dump(), "sense_method": config.sense_method}
        models = self._models("masked_lm", "senses")
        pool = self._cached("pool", {**window, "options": options}, common, models, shards)
        settings = {**window, "options": config.candidates.model_dump()}
        inputs = {"instances": instances, "pool": pool}
        tables = {
            "pool": pool,
            "candidates": self._cached("candidates", settings, inputs, {}, shards),
        }
        for name, feature in FEATURES.items():
            options = {key.rpartition(".")[2]: config.value(key) for key in feature.settings}
            declared = {"module": feature.module, "tables": feature.tables, "options": options}
            inputs = {**common, **{t: tables[t] for t in ("candidates", *feature.tables)}}
            models = self._models(*feature.models, finetuned_encoder=encoder)
            tables[name] = self._step(
                name,
                self.cache / name,
                (SHARD_FILE,),
                {**window, **declared},
                inputs,
                models,
                shards,
                modules=("lexsubcon.stages.feature", feature.module),
            )
        return tables

    def _encoder(self, dataset: str) -> Step:
        """`split`, `limit` and `shards` concern what is scored, so none of them reaches this."""
        config = self.config
        window = {"window": config.window}
        instances, size = self._instances(dataset, [self.datasets[dataset].training_split], None)
        inputs = {"instances": instances}
        shards = math.ceil(size / INSTANCES_PER_SHARD)
        translator = {"translator": self.translator()}
        translated = self._cached("back_translation", window, inputs, translator, shards)
        pairs = self._cached(
            "pairs",
            {**window, "sense_method": config.sense_method},
            {**inputs, "wordnet": self._wordnet, "back_translation": translated},
            self._models("senses"),
        )
        options = config.finetuning.model_dump(exclude={"dataset"})
        settings = {"labels": options.pop("labels"), "options": {**options, "seed": config.seed}}
        models = self._models("sentence_encoder")
        folder = self.cache / "finetune"
        return self._step("finetune", folder, (ENCODER_FILE,), settings, {"pairs": pairs}, models)

    def _models(self, *roles: str, **trained: Step) -> dict[str, Step]:
        return {
            role: trained.get(role) or self._fetch({role: getattr(self.config.models, role)})
            for role in roles
        }

    def _fetch(self, names: Mapping[str, str], stand_in: str | None = None) -> Step:
        folders = filter(None, map(local_folder, filter(None, [*names.values(), stand_in])))
        # A model retrained in place must not reuse the old one's results.
        states = [
            [str(path), path.stat().st_size, path.stat().st_mtime_ns]
            for folder in folders
            for path in map(folder.joinpath, folder_files(folder))
        ]
        settings = {"names": names, "stand_in": stand_in, "local_files": states}
        return self._step("fetch_model", self.cache / "models", (PIN_FILE,), settings, hashed=False)

    def _merge(self, step: Step, folder: Path) -> Step:
        return self._step("merge", folder, (f"{step.name}.parquet",), {}, {"shards": step})

    def _cached(
        self,
        name: str,
        settings: Mapping[str, Any],
        inputs: Mapping[str, Step] | None = None,
        models: Mapping[str, Step] | None = None,
        shards: int = 1,
    ) -> Step:
        return self._step(name, self.cache / name, (SHARD_FILE,), settings, inputs, models, shards)

    def _step(
        self,
        name: str,
        folder: Path,
        outputs: tuple[str, ...],
        settings: Mapping[str, Any],
        inputs: Mapping[str, Step] | None = None,
        models: Mapping[str, Step] | None = None,
        shards: int = 1,
        *,
        modules: tuple[str, ...] = (),
        hashed: bool = True,
    ) -> Step:
        modules = modules or (f"lexsubcon.stages.{name}",)
        code = code_hash(*modules) if hashed else ""
        step = Step(
            name, modules[0], code, folder, outputs, settings, inputs or {}, models or {}, shards
        )
        for shard in range(1, shards + 1):
            self._by_output.update(dict.fromkeys(step.paths(shard), (step, shard)))
        return step
