"""The datasets that resources/datasets.yaml declares."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from lexsubcon.core.locations import RESOURCES, read_resource
from lexsubcon.io import files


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
    format: Literal["semeval", "swords", "tsar"] = "semeval"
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
    def format(self) -> str:
        return next((split.format for split in self.splits.values()), "semeval")

    @property
    def is_swords(self) -> bool:
        return self.format == "swords"

    @property
    def has_gold(self) -> bool:
        return not self.table or bool(self.table.labelled)

    def gets_gold_file(self, path: Path) -> bool:
        """Whether a run writes the gold there. It never does over the user's own file."""
        own = {Path(split.gold.path) for split in self.splits.values()}
        return self.has_gold and self.format == "semeval" and path.resolve() not in own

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


@cache
def read_manifest() -> Manifest:
    return Manifest(**read_resource("datasets.yaml"))
