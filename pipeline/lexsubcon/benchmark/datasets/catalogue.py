"""Every dataset that a config can name: the bundled ones, and the user's own."""

from collections.abc import Mapping
from pathlib import Path

from lexsubcon.benchmark.datasets.semeval import read_gold, read_sentences
from lexsubcon.config import Config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import DataFile, Dataset, Split, Table, read_manifest


def all_datasets(config: Config) -> dict[str, Dataset]:
    own = {name: each.model_dump(exclude_none=True) for name, each in config.datasets.items()}
    return read_manifest().datasets | {name: _own_dataset(files) for name, files in own.items()}


def _own_dataset(names: Mapping[str, str]) -> Dataset:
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
    from lexsubcon.benchmark.datasets.own_table import read_table  # slow to import

    entries = read_table(path).values()
    return Table(path=path, rows=len(entries), labelled=sum(bool(each.gold) for each in entries))


def _own_split(sentence_file: Path, gold_file: Path) -> Split:
    items = len(read_sentences(sentence_file).keys() & read_gold(gold_file).keys())
    if not items:
        raise LexSubConError(f"{gold_file} has none of the ids in {sentence_file}")
    return Split(
        sentences=DataFile(path=str(sentence_file)), gold=DataFile(path=str(gold_file)), items=items
    )
