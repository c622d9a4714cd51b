"""The options that tell `evaluate` and `compare` what to score against."""

import argparse
from pathlib import Path
from typing import Any

from lexsubcon.benchmark.datasets.catalogue import all_datasets
from lexsubcon.benchmark.evaluation.reference import (
    Reference,
    dataset_reference,
    file_reference,
    run_reference,
)
from lexsubcon.config import load_config
from lexsubcon.config.yaml_file import read_config
from lexsubcon.core.errors import LexSubConError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--dataset", metavar="NAME", help="such as ls07 or tsar2022, or one of --configfile's"
    )
    source.add_argument(
        "--gold", type=Path, metavar="FILE", help="a gold file, or SWORDS' .json.gz file"
    )
    parser.add_argument(
        "--configfile",
        type=Path,
        metavar="FILE",
        help="a run's config, for its own datasets, its split and its limit",
    )
    parser.add_argument(
        "--split",
        type=str.lower,
        choices=["trial", "dev", "test", "all"],
        help="of --dataset (default: test, or dev for swords)",
    )
    parser.add_argument(
        "--limit", type=int, metavar="N", help="of --dataset, the subset that a run's limit=N has"
    )


def read_gold(options: argparse.Namespace) -> tuple[Reference, dict[str, Any] | None]:
    """The gold and, unless it is from --gold, its `dataset`, `split` and `limit`."""
    if options.limit is not None and options.limit < 1:
        raise LexSubConError("--limit must be 1 or more")
    if options.gold:
        if options.split or options.limit or options.configfile:
            raise LexSubConError(
                "--split, --limit and --configfile go with --dataset, in place of --gold"
            )
        return file_reference(options.gold), None
    config = load_config(read_config(options.configfile) if options.configfile else {})
    datasets = all_datasets(config)
    name = _choose(options.dataset, list(datasets))
    dataset, limit = datasets[name], options.limit or config.limit
    split = dataset.split_name(options.split or config.split)
    scope = {"dataset": name, "split": split, "limit": limit}
    if not dataset.table:
        return dataset_reference(dataset, split, limit), scope
    if not dataset.has_gold:
        raise LexSubConError(f"{dataset.table.path} has no gold answers to score against")
    from lexsubcon.api.user_cache import tagged_table  # here, to keep --help quick

    return run_reference(tagged_table(config, dataset.table.path, limit), []), scope


def _choose(asked: str, names: list[str]) -> str:
    alike = [asked] if asked in names else [each for each in names if each.lower() == asked.lower()]
    if len(alike) != 1:
        raise LexSubConError(
            f"--dataset: {asked!r} is not one of {', '.join(names)}. "
            "For a dataset of your own, give the --configfile that names it"
        )
    return alike[0]
