"""Every method's scores -> metrics.json, one table of them all, and the submission files."""

import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from lexsubcon import provenance, tables
from lexsubcon.files import write_json, write_text
from lexsubcon.metrics.similarity import correlations, intervals
from lexsubcon.similarity.pair_table import KEYS
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    settings, table = job.settings, job.table("pairs")
    metrics_file, scores_file = job.outputs
    metrics: dict[str, dict[str, Any]] = defaultdict(dict)
    ranges: dict[str, dict[str, Any]] = defaultdict(dict)
    for method in settings["methods"]:
        scores = job.table(method).select(*KEYS, pl.col("score").alias(method))
        table = table.join(scores, on=KEYS, how="left", maintain_order="left")
        for (language,), rows in table.drop_nulls(method).group_by("language", maintain_order=True):
            arrays = [rows[name].to_numpy().reshape(-1, 2) for name in (method, "rating")]
            metrics[method][language] = correlations(*arrays)
            ranges[method][language] = intervals(*arrays)
        figures = (f"{k} {v['subtask1']} / {v['subtask2']}" for k, v in metrics[method].items())
        logger.info("%s: %s", method, ", ".join(figures))
    if unavailable := settings["unavailable"]:
        logger.info(
            "unavailable in some language, see %s: %s", metrics_file, ", ".join(unavailable)
        )

    tables.write(table, scores_file, job.provenance)
    _write_submission(table, settings["methods"][0], metrics_file.parent)
    signature = {
        "limit": settings["limit"],
        **provenance.summary(job.provenance),
        "files": settings["files"],
        "pairs_not_in_simlex": job.provenance.get("simlex", {}).get("missing", {}),
    }
    result = {
        "dataset": settings["dataset"],
        "split": "test",
        "instances": len(table) // 2,
        "metrics": metrics,
        "intervals": ranges,
        "unavailable": unavailable,
        "submitted": settings["methods"][0],
        "fitted": job.provenance["similarity_method"].get("lines", {}),
        "signature": signature,
    }
    write_json(metrics_file, result)


def _write_submission(table: pl.DataFrame, method: str, folder: Path) -> None:
    for earlier in folder.glob("results_subtask[12]_??.tsv"):
        earlier.unlink()
    for (language,), rows in table.drop_nulls(method).group_by("language"):
        first, second = rows[method][::2], rows[method][1::2]
        subtasks = {
            1: {"change": second - first},
            2: {"sim_context1": first, "sim_context2": second},
        }
        for number, columns in subtasks.items():
            text = pl.DataFrame(columns).write_csv(separator="\t")
            write_text(folder / f"results_subtask{number}_{language}.tsv", text)
