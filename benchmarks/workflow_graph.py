"""The workflow's graph in this process, to find a run's files in the cache."""

import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from snakemake.api import SnakemakeApi
from snakemake.settings.types import OutputSettings, ResourceSettings

from lexsubcon.benchmark.datasets.catalogue import all_datasets
from lexsubcon.config import load_config
from lexsubcon.core.locations import WORKFLOW
from lexsubcon.workflow.planning.graph import Graph
from lexsubcon.workflow.planning.runs import Run
from lexsubcon.workflow.planning.steps import Step


@cache
def _snakefile() -> dict[str, Any]:
    with TemporaryDirectory() as folder, SnakemakeApi(OutputSettings(dryrun=True)) as api:
        loading = api.workflow(
            ResourceSettings(cores=1), snakefile=WORKFLOW / "Snakefile", workdir=Path(folder)
        )
        with patch.object(sys, "argv", ["snakemake", "--dry-run"]):
            return dict(loading._workflow.globals)


def graph(**overrides: Any) -> Graph:
    """The Snakefile's rules, under another config."""
    config, names = load_config(overrides), _snakefile()
    found = Graph(Run(config, all_datasets(config), overrides), names["WILDCARDS"])
    found.rules = names["BINDING"].graph.rules
    return found


def behind(step: Step) -> list[Step]:
    """The step and all that it rests on, nearest first."""
    found = [step]
    for each in found:
        found += dict.fromkeys(read for read, _ in each.made.values() if read not in found)
    return found


def planned(rule: str, dataset: str, **overrides: Any) -> list[Step]:
    """The steps behind a rule's result for one dataset."""
    return behind(graph(**overrides).job(rule, {"dataset": dataset})[0])
