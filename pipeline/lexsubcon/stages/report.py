"""A run's ranking, metrics and ablation -> report.html."""

import shlex
from pathlib import Path
from typing import Any

import yaml

from lexsubcon.evaluation.reference import run_reference
from lexsubcon.files import read_json, write_text
from lexsubcon.metrics.names import METRICS
from lexsubcon.report.items import describe_items
from lexsubcon.report.page import render
from lexsubcon.stages.job import Job, as_instances

CONFIG_FILE = "weights.yaml"


def run(job: Job) -> None:
    settings, table = job.settings, job.table("instances")
    result = read_json(job.inputs["metrics"][0])
    features = sorted(result["signature"]["weights"])  # the order in which the ranking adds them
    reference = run_reference(table, settings["swords"])
    items = describe_items(
        as_instances(table), table["gold"], job.table("rank"), features, reference
    )
    content: dict[str, Any] = {
        "result": result,
        "features": features,
        "headings": {name: METRICS[name].plain_heading for name in result["metrics"]},
        "published": settings["published"],
        "ablation": read_json(job.inputs["ablation"][0]) if "ablation" in job.inputs else None,
        **_reproduction(settings["config"], settings["results_dir"], result["dataset"]),
        **items,
    }
    write_text(job.outputs[0], render(content))


def _reproduction(config: dict[str, Any], results_dir: str, dataset: str) -> dict[str, str]:
    """The page adds the weights."""
    if results_dir != "results":
        config = {**config, "results_dir": results_dir}
    target = str(Path(results_dir, dataset, "metrics.json"))
    command = shlex.join(["lexsubcon", "run", target, "--configfile", CONFIG_FILE])
    return {"config": yaml.safe_dump(config), "configFile": CONFIG_FILE, "command": command}
