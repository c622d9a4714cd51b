"""The options that tell `evaluate` and `compare` what to score against."""

import argparse
from pathlib import Path
from typing import Any

from lexsubcon.benchmark.evaluation.reference import Reference, dataset_reference, file_reference
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import read_manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--dataset",
        type=str.lower,
        choices=list(read_manifest().datasets),
        help="a benchmark, from LEXSUBCON_DATA or the network",
    )
    source.add_argument(
        "--gold", type=Path, metavar="FILE", help="a gold file, or SWORDS' .json.gz file"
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


def read_scope(options: argparse.Namespace) -> dict[str, Any] | None:
    """The `dataset`, `split` and `limit` asked for. None with --gold."""
    if options.limit is not None and options.limit < 1:
        raise LexSubConError("--limit must be 1 or more")
    if options.gold:
        if options.split or options.limit:
            raise LexSubConError("--split and --limit go with --dataset, in place of --gold")
        return None
    split = read_manifest().datasets[options.dataset].split_name(options.split)
    return {"dataset": options.dataset, "split": split, "limit": options.limit}


def read_reference(options: argparse.Namespace) -> Reference:
    if scope := read_scope(options):
        dataset = read_manifest().datasets[scope["dataset"]]
        return dataset_reference(dataset, scope["split"], scope["limit"])
    return file_reference(options.gold)
