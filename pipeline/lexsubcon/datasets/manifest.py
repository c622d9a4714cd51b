"""The datasets that resources/datasets.yaml declares."""

from functools import cache

import yaml
from pydantic import BaseModel

from lexsubcon import files
from lexsubcon.locations import RESOURCES


class DataFile(BaseModel, frozen=True, extra="forbid"):
    path: str  # under LEXSUBCON_DATA or, for a file with no address, under resources/
    url: str | None = None
    sha256: str | None = None

    def checksum(self) -> str:
        return self.sha256 or files.sha256(RESOURCES / self.path)


class Split(BaseModel, frozen=True, extra="forbid"):
    sentences: DataFile
    gold: DataFile
    items: int


class Dataset(BaseModel, frozen=True, extra="forbid"):
    credit: str
    encoding: str
    training_split: str
    encoder_trained_on: str
    splits: dict[str, Split]

    def split_names(self, wanted: str) -> list[str]:
        """`trial` and `dev` are two datasets' names for one thing, so either will do."""
        if wanted == "all":
            return list(self.splits)
        return ["test" if wanted == "test" else self.training_split]


class WordNetSource(BaseModel, frozen=True, extra="forbid"):
    credit: str
    package: str
    archive: str
    archive_sha256: str
    folder_in_archive: str
    files: dict[str, str]


class Manifest(BaseModel, frozen=True, extra="forbid"):
    datasets: dict[str, Dataset]
    wordnet: WordNetSource


@cache
def read_manifest() -> Manifest:
    return Manifest(**yaml.safe_load((RESOURCES / "datasets.yaml").read_text(encoding="utf-8")))
