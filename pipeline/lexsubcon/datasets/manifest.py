"""The datasets that resources/datasets.yaml declares, and those that a config adds."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel

from lexsubcon import files
from lexsubcon.datasets.semeval import read_gold, read_sentences
from lexsubcon.errors import LexSubConError
from lexsubcon.locations import RESOURCES


class DataFile(BaseModel, frozen=True, extra="forbid"):
    path: str  # under LEXSUBCON_DATA or, for a file with no address, absolute or under resources/
    url: str | None = None
    sha256: str | None = None

    def checksum(self) -> str:
        return self.sha256 or files.sha256(RESOURCES / self.path)


class Overlap(BaseModel, frozen=True, extra="forbid"):
    ids: DataFile
    swords: DataFile
    items: int


class Split(BaseModel, frozen=True, extra="forbid"):
    sentences: DataFile
    gold: DataFile
    items: int
    format: Literal["semeval", "swords"] = "semeval"
    not_for_training: Overlap | None = None

    @property
    def usable_items(self) -> int:
        return self.items - (self.not_for_training.items if self.not_for_training else 0)


class Table(BaseModel, frozen=True, extra="forbid"):
    path: Path
    rows: int
    labelled: int


class Dataset(BaseModel, frozen=True, extra="forbid"):
    credit: str
    encoding: str
    training_split: str | None  # None: nothing may be trained on this dataset
    default_split: str
    encoder_trained_on: str
    splits: dict[str, Split]
    table: Table | None = None

    @property
    def is_swords(self) -> bool:
        return any(split.format == "swords" for split in self.splits.values())

    @property
    def has_gold(self) -> bool:
        return not self.table or bool(self.table.labelled)

    def split_name(self, wanted: str | None) -> str:
        """`trial` and `dev` are two datasets' names for one thing, so either will do."""
        aliases = ("trial", "dev") if wanted in ("trial", "dev") else (wanted,)
        return next((name for name in (*self.splits, "all") if name in aliases), self.default_split)

    def splits_of(self, name: str) -> list[Split]:
        return list(self.splits.values()) if name == "all" else [self.splits[name]]


class RatedPairs(BaseModel, frozen=True, extra="forbid"):
    """One language of a similarity dataset."""

    pairs: DataFile
    items: int
    simlex: DataFile | None = None
    simlex_format: str = "table"


class SimilarityDataset(BaseModel, frozen=True, extra="forbid"):
    credit: str
    folder: str  # under the results folder
    methods: list[str] | None = None  # unless the config lists some; by default all
    languages: dict[str, RatedPairs]


class WordNetSource(BaseModel, frozen=True, extra="forbid"):
    credit: str
    package: str
    archive: str
    archive_sha256: str
    folder_in_archive: str
    files: dict[str, str]


class Manifest(BaseModel, frozen=True, extra="forbid"):
    datasets: dict[str, Dataset]
    similarity: dict[str, SimilarityDataset]
    wordnet: WordNetSource


def own_dataset(names: Mapping[str, str]) -> Dataset:
    """A user's files, as one split that serves both for training and for scoring."""
    paths = {key: Path(name).expanduser().resolve() for key, name in names.items()}
    table = _own_table(paths["table"]) if "table" in paths else None
    return Dataset(
        credit="The user's own data.",
        encoding="utf-8-sig",
        training_split="all",
        default_split="all",
        encoder_trained_on="ls07",
        splits={} if table else {"all": _own_split(paths["sentences"], paths["gold"])},
        table=table,
    )


def _own_table(path: Path) -> Table:
    from lexsubcon.datasets.own_table import read_table  # slow to import, and seldom needed

    entries = read_table(path).values()
    return Table(path=path, rows=len(entries), labelled=sum(bool(each.gold) for each in entries))


def _own_split(sentence_file: Path, gold_file: Path) -> Split:
    items = len(read_sentences(sentence_file).keys() & read_gold(gold_file).keys())
    if not items:
        raise LexSubConError(f"{gold_file} has none of the ids in {sentence_file}")
    return Split(
        sentences=DataFile(path=str(sentence_file)), gold=DataFile(path=str(gold_file)), items=items
    )


@cache
def read_manifest() -> Manifest:
    return Manifest(**yaml.safe_load((RESOURCES / "datasets.yaml").read_text(encoding="utf-8")))
