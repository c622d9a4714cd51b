"""A run as one HTML page, for substitution and for word similarity."""

import shlex
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from lexsubcon.benchmark.evaluation.reference import run_reference
from lexsubcon.benchmark.report.items import describe_items
from lexsubcon.benchmark.report.page import render
from lexsubcon.core.languages import LANGUAGES
from lexsubcon.core.schemas import as_instances
from lexsubcon.io.files import read_json, write_text
from lexsubcon.io.manifest import Split
from lexsubcon.metrics.names import METRICS
from lexsubcon.similarity.contexts import Context
from lexsubcon.similarity.pair_table import as_pairs
from lexsubcon.substitution.ranking import in_tie_order
from lexsubcon.workflow.job import Job

CONFIG_FILE = "weights.yaml"


def report(
    job: Job,
    *,
    swords: list[Split],
    credit: str,
    meanings: dict[str, str],
    published: dict[str, Any],
    config: dict[str, Any],
    results_dir: str,
) -> None:
    table = job.table("instances")
    result = read_json(job.path("metrics"))
    features = sorted(result["signature"]["weights"])  # the order in which the ranking adds them
    reference = run_reference(table, swords)
    rows = in_tie_order(job.table("ranking"), job.table("candidates"))
    items = describe_items(as_instances(table), table["gold"], rows, features, reference)
    content: dict[str, Any] = {
        "result": result,
        "features": features,
        "headings": {name: METRICS[name].plain_heading for name in result["metrics"]},
        "metricMeanings": {name: METRICS[name].meaning for name in result["metrics"]},
        "featureMeanings": meanings,
        "credit": credit,
        "published": published,
        "ablation": read_json(job.path("ablation")) if "ablation" in job.inputs else None,
        **_reproduction(config, results_dir, result["dataset"]),
        **items,
    }
    write_text(job.outputs["page"], render(content))


def _reproduction(config: dict[str, Any], results_dir: str, dataset: str) -> dict[str, str]:
    """The page adds the weights."""
    if results_dir != "results":
        config = {**config, "results_dir": results_dir}
    target = str(Path(results_dir, dataset, "metrics.json"))
    command = shlex.join(["lexsubcon", "run", target, "--configfile", CONFIG_FILE])
    return {"config": yaml.safe_dump(config), "configFile": CONFIG_FILE, "command": command}


def similarity_report(
    job: Job, *, published: dict[str, Any], with_simlex: list[str], credit: str
) -> None:
    result = read_json(job.path("metrics"))
    languages = {}
    for (code,), rows in job.table("scores").group_by("language", maintain_order=True):
        methods = [name for name, scored in result["metrics"].items() if code in scored]
        languages[code] = {
            "name": LANGUAGES[code],
            "pairs": [
                {"words": pair.lemmas, "contexts": list(map(_parts, pair.contexts))}
                for pair in as_pairs(rows)
            ],
            "gold": rows["rating"].to_list(),
            "scores": {name: rows[name].round(4).to_list() for name in methods},
        }
    shown = {"published": published, "with_simlex": with_simlex, "credit": credit}
    content = {"result": result, "languages": languages, **shown}
    write_text(job.outputs["page"], render(content, "similarity"))


def _parts(context: Context) -> list[str]:
    """The two words have the odd places."""
    edges = [0, *(edge for span in context.spans for edge in span), len(context.text)]
    return [context.text[start:end] for start, end in pairwise(edges)]
