"""A run: one config, applied to one selection of a dataset's items for one task.

A rule serves many runs in one graph. `pool`, for example, works on the test split, on the
encoder's training split, and once more for each system of a table.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, Self

from lexsubcon.config import Config, load_config
from lexsubcon.config.adapters import ONE_PASS, RECORD, AdapterRecord
from lexsubcon.config.library import augmenting_config
from lexsubcon.config.ranker import RankerFile
from lexsubcon.config.sections import Augmentation
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import DataFile, Dataset, RatedPairs, Split, Table, read_manifest

ROWS_PER_AUGMENTING_SHARD = 200
MOST_AUGMENTING_SHARDS = 1000  # each one reads its way through the file
# Below this, embedding only the glosses that come up is quicker than building the table.
INSTANCES_FOR_GLOSS_TABLE = 1000

Task = Literal[
    "reading",
    "proposing",
    "gap",
    "encoder",
    "ranker",
    "adapters",
    "tuning",
    "similarity",
    "augment",
]
TRAINING = ("encoder", "ranker", "adapters")


@dataclass(frozen=True)
class Made:
    """An input that a rule makes: its first output for this run, or the named one."""

    rule: str
    run: "Run"
    output: str | None = None
    its_models: bool = False  # the models that the rule reads, in place of its output


@dataclass(frozen=True, eq=False)
class Run:
    config: Config
    datasets: Mapping[str, Dataset]
    given: Mapping[str, Any] = field(default_factory=dict)  # the config keys that the user set
    name: str = ""  # the dataset's, or that of the table to augment
    task: Task = "proposing"
    split: str = ""
    limit: int | None = None
    training: bool = False  # only the items that may be trained on
    fold: int | None = None  # the fold that is scored, by an encoder trained on the others
    wildcards: Mapping[str, str] = field(default_factory=dict)  # of the target that it is for
    # Whatever else tells one of a rule's jobs from another, such as the language.
    details: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        selection = (self.name, self.task, self.split, self.limit, self.training, self.fold)
        return (id(self.config), *selection, repr(self.details))

    # Which rule makes an input

    def made_by(self, rule: str, output: str | None = None, **details: Any) -> Made:
        """In some runs another rule stands in for the one that is named."""
        if self.fold is not None and rule in ("instances", "pairs"):
            return Made("fold", replace(self, details={"rows": rule}))
        if rule == "instances" and self.tuning_share:
            return Made("tuning_share", replace(self, details={}))
        fold = self.fold if rule in ("sentence", "finetune") else None
        return Made(self._stand_in(rule) or rule, replace(self, fold=fold, details=details), output)

    def all_instances(self) -> Made:
        return Made(self._stand_in("instances") or "instances", self)

    def _stand_in(self, rule: str) -> str | None:
        match rule, self.task:
            case "instances", "gap":
                return "gold_candidates"
            case "instances", "proposing" | "tuning" if self.config.outside.candidates:
                return "outside_candidates"
            case "instances", _ if self.dataset.table:
                return "tagging"
            case "instances", _ if self.dataset.format == "tsar":
                return "tsar_instances"
            case "pool", _ if self.has_one_pass_pool:
                return "one_pass_pool"
            case "candidates", "ranker":
                return "train_pruner"
            case "learned", "tuning" | "ranker" if self.ranker_saw_it:
                return "learned_out_of_fold"
            case "rank", _ if self.dataset.format != "semeval":
                return f"rank_{self.dataset.format}"
        return None

    def feature(self, name: str) -> Made:
        if name in self.config.outside.features:
            return self.made_by("outside_feature", feature=name)
        return self.made_by(name)

    # The run that a target asks for, and those that it leads to

    def for_target(self, wildcards: Mapping[str, str]) -> Self:
        run = replace(self, limit=self.config.limit, wildcards=wildcards, details=wildcards)
        if "rated" in wildcards:
            names = {each.folder: name for name, each in read_manifest().similarity.items()}
            return replace(run, name=names[wildcards["rated"]], task="similarity")
        if "augmented" in wildcards:
            if (name := wildcards["augmented"]) not in self.config.augment:
                raise LexSubConError(f"the config key 'augment' has no table named {name}")
            return replace(run, config=augmenting_config(self.config), name=name, task="augment")
        name = wildcards.get("dataset", "sample")
        return replace(run, name=name, split=self.datasets[name].split_name(self.config.split))

    def with_config(self, config: Config) -> Self:
        return replace(self, config=config)

    def as_read(self) -> Self:
        """Its items as the dataset has them, without anyone's candidates."""
        return replace(self, task="reading")

    def all_splits(self) -> Self:
        return replace(self, task="reading", split="all", limit=None)

    def for_gap(self) -> Self:
        if self.dataset.is_swords:
            raise LexSubConError("SWORDS has no GAP: ask for its metrics.json, or its table main")
        # Of a user's table, only the rows with gold have candidates to rank.
        return replace(self.with_gold(), task="gap", training=bool(self.dataset.table))

    def with_gold(self) -> Self:
        if not self.dataset.has_gold:
            raise LexSubConError(f"{self.name} has no gold answers to score against")
        if self.dataset.format == "tsar":
            raise LexSubConError(f"{self.name} has no GAP, tables or report: ask for metrics.json")
        return self

    def for_encoder(self) -> Self:
        """`split`, `limit` and `shards` concern what is scored, so none of them reaches this."""
        return replace(self, name=self.encoder_dataset)._training("encoder", None)

    def for_back_translation(self) -> Self:
        return replace(self, limit=self.config.finetuning.back_translations)

    def for_ranker(self) -> Self:
        config = (
            self.config if self.config.learns else _widened(json.dumps(self.given, default=str))
        )
        if not config.learns:
            raise LexSubConError("a ranker needs 'pool.mode' wide and 'validation.mode' slot")
        return self.with_config(config)._training("ranker", config.limit)

    def for_adapters(self) -> Self:
        return self._training("adapters", self.config.limit)

    def for_tuning(self) -> Self:
        if not (self.dataset.training_split and self.dataset.has_gold):
            raise LexSubConError(
                f"{self.name} has no training split with gold answers: tune on ls07 or coinco"
            )
        tuning = self._training("tuning", self.config.limit)
        for name in filter(self._adapter_trained_here, self.config.features):
            if name != ONE_PASS or not tuning.tuning_share:
                again = ", or train it with 'adapters.tuning_share'" * (name == ONE_PASS)
                raise LexSubConError(
                    f"the adapter of {name} was trained on all of {self.name}, and would get too "
                    f"much weight there: tune on another dataset{again}, or take {name} out of "
                    "'features'"
                )
        return tuning

    def _adapter_trained_here(self, feature: str) -> AdapterRecord | None:
        path = self.adapter_files.get(feature)
        record = AdapterRecord.read(path.with_name(RECORD)) if path else None
        return record if record and record.trained_on["dataset"] == self.name else None

    def in_fold(self, fold: int | None) -> Self:
        return replace(self, fold=fold)

    def _training(self, task: Task, limit: int | None) -> Self:
        if not (split := self.dataset.training_split):
            raise LexSubConError(f"nothing may be trained on {self.name}: it is only for testing")
        if (table := self.dataset.table) and not table.labelled:
            raise LexSubConError(f"{table.path} has no column gold, so nothing can train on it")
        return replace(self, task=task, split=split, limit=limit, training=True)

    # Facts that rules give as params

    @property
    def dataset(self) -> Dataset:
        return self.datasets[self.name]

    @property
    def table(self) -> Table:
        if not self.dataset.table:
            raise LexSubConError(f"{self.name} is not a table under the config key 'datasets'")
        return self.dataset.table

    @property
    def splits(self) -> list[Split]:
        splits = self.dataset.splits_of(self.split)
        whole = [each.model_copy(update={"not_for_training": None}) for each in splits]
        return splits if self.training else whole

    @property
    def files(self) -> list[DataFile]:
        return [file for split in self.splits for file in (split.sentences, split.gold)]

    @property
    def swords_splits(self) -> list[Split]:
        """Scoring SWORDS takes its ratings, which the instances table lacks."""
        return self.splits if self.dataset.is_swords else []

    @property
    def encoder_dataset(self) -> str:
        return self.config.finetuning.dataset or self.dataset.encoder_trained_on

    @property
    def scope(self) -> dict[str, Any]:
        """What is scored, and what the encoder was trained on."""
        return {
            "dataset": self.name,
            "split": self.split,
            "swords": self.swords_splits,
            "encoder_dataset": self.encoder_dataset,
            "encoder_split": self.datasets[self.encoder_dataset].training_split,
        }

    @property
    def ranker_file(self) -> Path | None:
        return self.config.ranker_file if self.pool_kind == "wide" else None

    @property
    def ranker_saw_it(self) -> bool:
        try:
            stored = RankerFile.read(self.config.ranker_file) if self.config.learns else None
        except LexSubConError:  # it may be the very target; else the checks before a run say so
            return False
        return stored is not None and stored.trained_on["dataset"] == self.name

    @property
    def tuning_share(self) -> float:
        """In tuning, the share of this dataset that the one-pass adapter was not trained on."""
        record = self._adapter_trained_here(ONE_PASS) if self.task == "tuning" else None
        return float(record.settings.get("tuning_share", 0)) if record else 0

    @property
    def proposes(self) -> bool:
        """What is trained or fitted takes the pool as it is without the trained proposer."""
        return self._is_scored and self.config.proposes

    @property
    def scores_paper(self) -> bool:
        """Its system takes no candidates from outside, and TSAR-2022 is scored on other words."""
        is_scored = self.dataset.has_gold and self.dataset.format != "tsar"
        return is_scored and self.config.has_papers_tables and not self.config.outside.candidates

    @property
    def pool_kind(self) -> str:
        return "one_pass" if self.has_one_pass_pool else self.config.pool.mode

    @property
    def has_one_pass_pool(self) -> bool:
        return self._is_scored and self.config.is_one_pass_alone

    @property
    def takes_one_pass_proposals(self) -> bool:
        """Into another pool."""
        is_listed = "one_pass" in self.config.computed()
        return self._is_scored and is_listed and not self.has_one_pass_pool

    @property
    def _is_scored(self) -> bool:
        return self.task not in TRAINING

    @property
    def one_pass_files(self) -> dict[str, Path]:
        self.config.check_adapters(ONE_PASS)
        return self.config.one_pass_files()

    @property
    def adapter_files(self) -> dict[str, Path]:
        """Those of the listed features."""
        self.config.check_adapters(*self.config.trained())
        is_listed = "one_pass" in self.config.computed()
        return self.config.adapter_files() | (self.one_pass_files if is_listed else {})

    @property
    def pool_roles(self) -> list[str]:
        return self.config.pool_roles() if self.proposes else ["masked_lm", "senses"]

    @property
    def languages(self) -> dict[str, RatedPairs]:
        """Of a similarity dataset, those that the config asks for."""
        known, asked = read_manifest().similarity[self.name].languages, self.config.similarity
        if chosen := {code: each for code, each in known.items() if code in asked.languages}:
            return chosen
        raise LexSubConError(
            f"{self.name} has none of the languages in the config key 'similarity.languages'"
        )

    @property
    def augmentation(self) -> Augmentation:
        return self.config.augment[self.name]

    @property
    def size(self) -> int:
        """The number of instances."""
        if table := self.dataset.table:
            size = table.labelled if self.training else table.rows
        else:
            size = sum(each.usable_items for each in self.splits)
        return math.ceil(min(size, self.limit or size) * (self.tuning_share or 1))

    @property
    def shards(self) -> int:
        if self.task == "augment":
            rows = _count_rows(self.augmentation.model_dump_json())
            wanted = self.config.shards or math.ceil(rows / ROWS_PER_AUGMENTING_SHARD)
            return min(wanted, rows, MOST_AUGMENTING_SHARDS)
        asked = None if self.task in TRAINING else self.config.shards
        usual = math.ceil(self.size / self.config.shard_size)
        return 1 if self.fold is not None else min(asked or usual, self.size)

    @property
    def uses_gloss_table(self) -> bool:
        scored = self.task not in TRAINING
        return scored and self.config.pool.mode == "wide" and self.size >= INSTANCES_FOR_GLOSS_TABLE


@cache
def _widened(given: str) -> Config:
    """One object, as a run is known by its config's."""
    return load_config(json.loads(given), for_ranker=True)


@cache
def _count_rows(augmentation: str) -> int:
    from lexsubcon.augmentation.labelled_table import LabelledTable  # slow to import

    settings = Augmentation.model_validate_json(augmentation)
    return LabelledTable(Path(settings.table).expanduser(), settings).source.count or 0
