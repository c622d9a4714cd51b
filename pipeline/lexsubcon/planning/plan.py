"""The targets in results/NAME/ that a config leads to."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexsubcon.config import EXECUTION_KEYS, Config
from lexsubcon.datasets.manifest import own_dataset, read_manifest
from lexsubcon.datasets.predictions import FILE_NAMES
from lexsubcon.planning.flow import Flow
from lexsubcon.planning.step import Step
from lexsubcon.planning.steps import Steps

RANKER_FILE = "ranker.json"
SUBSTITUTES_FILES = ("substitutes.csv", "substitutes.jsonl")
METRICS_FILES = ("metrics.json", "config.yaml")
GAP_FOLDER = "gap"
GAP_FILES = ("gap.json", f"{GAP_FOLDER}/config.yaml")
# The prediction files of each task.
GENERATIVE_KINDS = ("best", "oot")
SWORDS_KINDS = (*GENERATIVE_KINDS, "swords")
GAP_KINDS = ("ranked",)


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
        self.refusals: dict[str, str] = {}  # why a target can't be made
        self.flow = Flow(config, self.datasets, self.steps)
        for name, dataset in self.datasets.items():
            self._plan_metrics(name)
            if not dataset.is_swords and dataset.has_gold:
                self._plan_gap(name)
                if config.learns:
                    self._plan_ranker(name)

    def job(self, output: str) -> tuple[Step, int]:
        """The step and the shard that write this file."""
        return self.steps.by_output[output]

    def target(self, name: str, file: str) -> Step:
        return self.job(str(self.results / name / file))[0]

    def describe(self, output: str, threads: int) -> dict[str, Any]:
        """What `run_job` needs to write this file."""
        step, shard = self.job(output)
        description = {
            "name": step.name,
            "module": step.module,
            "key": step.key,
            "settings": step.settings,
            "inputs": step.input_paths(shard) | {n: [str(p)] for n, p in step.files.items()},
            "models": list(step.models),
            "on_device": step.on_device,
            "outputs": step.paths(shard),
            "shard": shard,
            "shards": step.shards,
            "device": self.config.device,
            "threads": threads,
        }
        # A job gets the same types in this process as in its own.
        return dict(json.loads(json.dumps(description, sort_keys=True)))

    def _plan_metrics(self, name: str) -> None:
        dataset, folder = self.datasets[name], self.results / name
        split = dataset.split_name(self.config.split)
        shown = self._show(name, *self.flow.generative_instances(name, split), folder)
        kinds = SWORDS_KINDS if dataset.is_swords else GENERATIVE_KINDS
        inputs = {"instances": shown["instances"], "rank": self._rank(shown, folder, kinds)}
        if dataset.table:
            learned = {"learned": shown["learned"]} if "learned" in shown else {}
            inputs["substitutes"] = self.steps.add(
                "substitutes",
                {"weights": self.config.weights},
                {**inputs, **learned, "wordnet": self.flow.wordnet},
                folder=folder,
                outputs=SUBSTITUTES_FILES,
                table=dataset.table.path,
            )
        self._measure(name, split, inputs, METRICS_FILES)

    def _plan_gap(self, name: str) -> None:
        folder, split = self.results / name, self.datasets[name].split_name(self.config.split)
        shown = self._show(name, *self.flow.ranking_instances(name, split), folder / GAP_FOLDER)
        inputs = {"instances": shown["instances"], "rank": self._rank(shown, folder, GAP_KINDS)}
        self._measure(name, split, inputs, GAP_FILES)

    def _plan_ranker(self, name: str) -> None:
        dataset = self.datasets[name]
        data = {"dataset": name, "split": dataset.training_split, "credit": dataset.credit}
        settings = {"trained_on": data, "ranker_settings": self.config.ranker_settings()}
        inputs, folder = self.flow.ranker_training(name), self.results / name
        self.steps.add("train_ranker", settings, inputs, folder=folder, outputs=(RANKER_FILE,))

    def _show(self, name: str, instances: Step, size: int, folder: Path) -> dict[str, Step]:
        """The scoring stages' tables, merged into `folder`."""
        known = self.flow.scoring(instances, size, self.encoder_dataset(name))
        places = dict.fromkeys(("instances", "pool", "candidates"), folder)
        places |= dict.fromkeys(self.config.features, folder / "features")
        return {
            table: self.steps.add(
                "merge", {}, {"shards": known[table]}, folder=place, outputs=(f"{table}.parquet",)
            )
            for table, place in places.items()
        }

    def _rank(self, shown: Mapping[str, Step], folder: Path, kinds: tuple[str, ...]) -> Step:
        config = self.config
        settings = {"weights": config.weights, "standardise": config.standardise, "kinds": kinds}
        return self.steps.add("rank", settings, shown, folder=folder, outputs=rank_files(kinds))

    def _measure(
        self, name: str, split: str, inputs: Mapping[str, Step], outputs: tuple[str, ...]
    ) -> None:
        config, dataset, trained_on = self.config, self.datasets[name], self.encoder_dataset(name)
        swords = dataset.splits_of(split) if dataset.is_swords else []
        settings = {
            "dataset": name,
            "split": split,
            "kinds": inputs["rank"].settings["kinds"],
            "swords": [each.model_dump() for each in swords],
            "encoder_data": {
                "dataset": trained_on,
                "split": self.datasets[trained_on].training_split,
            },
            "config": config.model_dump(exclude=EXECUTION_KEYS),
            "ranker_settings": config.ranker_settings(),
        }
        folder = self.results / name
        ranker = config.ranker_file if config.pool.mode == "wide" else None
        self.steps.add("metrics", settings, inputs, folder=folder, outputs=outputs, ranker=ranker)

    def encoder_dataset(self, name: str) -> str:
        return self.config.finetuning.dataset or self.datasets[name].encoder_trained_on


def rank_files(kinds: tuple[str, ...]) -> tuple[str, ...]:
    ranking = f"{GAP_FOLDER}/ranking.parquet" if kinds == GAP_KINDS else "ranking.parquet"
    return (ranking, *(FILE_NAMES[kind] for kind in kinds))
