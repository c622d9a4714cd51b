"""Each similarity method's scores, their metrics, and the submission files."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from lexsubcon.core.languages import group_of
from lexsubcon.io import provenance, tables
from lexsubcon.io.files import write_json, write_text
from lexsubcon.metrics.similarity import correlations, intervals
from lexsubcon.similarity.blending import fit, out_of_fold
from lexsubcon.similarity.pair_table import KEYS
from lexsubcon.workflow.job import Job


def similarity_method(job: Job, *, method: str, weights: dict[str, float], fitted: bool) -> None:
    table, names = job.table("pairs"), list(weights)
    for source, measures in job.tables("measures").items():
        named = measures.select(*KEYS, pl.exclude(KEYS).name.prefix(f"{source}."))
        table = table.join(named, on=KEYS, maintain_order="left")
    if not fitted:
        score = pl.sum_horizontal(pl.col(name) * weight for name, weight in weights.items())
        job.write(table.select(*KEYS, score.alias("score"), *names))
        return
    parts, lines = [], {}
    groups = pl.Series("group", map(group_of, table["language"]))
    for (group,), rows in table.with_columns(groups).group_by("group", maintain_order=True):
        parts.append(rows.select(*KEYS, pl.Series("score", out_of_fold(rows, names)), *names))
        lines[group] = asdict(fit(rows, names))
    job.write(pl.concat(parts), lines={method: lines})


def similarity_metrics(
    job: Job,
    *,
    dataset: str,
    methods: list[str],
    unavailable: dict[str, dict[str, str]],
    limit: int | None,
    files: dict[str, dict[str, str]],
) -> None:
    """The first of `methods` is the one that is submitted."""
    table = job.table("pairs")
    metrics_file, scores_file = job.outputs["metrics"], job.outputs["scores"]
    metrics: dict[str, dict[str, Any]] = defaultdict(dict)
    ranges: dict[str, dict[str, Any]] = defaultdict(dict)
    for method in methods:
        scores = job.table(f"scores/{method}").select(*KEYS, pl.col("score").alias(method))
        table = table.join(scores, on=KEYS, how="left", maintain_order="left")
        for (language,), rows in table.drop_nulls(method).group_by("language", maintain_order=True):
            arrays = [rows[name].to_numpy().reshape(-1, 2) for name in (method, "rating")]
            metrics[method][language] = correlations(*arrays)
            ranges[method][language] = intervals(*arrays)

    tables.write(table, scores_file, job.provenance)
    _write_submission(table, methods[0], metrics_file.parent)
    signature = {
        "limit": limit,
        **provenance.summary(job.provenance),
        "files": files,
        "pairs_not_in_simlex": job.provenance.get("simlex", {}).get("missing", {}),
    }
    result = {
        "dataset": dataset,
        "split": "test",
        "instances": len(table) // 2,
        "metrics": metrics,
        "intervals": ranges,
        "unavailable": unavailable,
        "submitted": methods[0],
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
