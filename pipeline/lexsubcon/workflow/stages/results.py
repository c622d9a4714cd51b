"""What a dataset's results folder shows: merged tables, the ranking and its metrics."""

import logging

import polars as pl
import yaml

from lexsubcon.benchmark.datasets.predictions import format_answers, format_ranked, read_answers
from lexsubcon.benchmark.datasets.swords import format_result
from lexsubcon.benchmark.evaluation.answers import answers, scored_answers
from lexsubcon.benchmark.evaluation.reference import run_reference, tsar_reference
from lexsubcon.config import EXECUTION_KEYS, Config
from lexsubcon.core.errors import DamagedFileError
from lexsubcon.io import provenance, tables
from lexsubcon.io.files import sha256, write_json, write_text
from lexsubcon.metrics.summary import summarise
from lexsubcon.substitution import ranking
from lexsubcon.substitution.paper_system import rank_as_the_paper
from lexsubcon.workflow.job import Job
from lexsubcon.workflow.stages.signature import Scope, signature, trained_on

logger = logging.getLogger(__name__)


def merge(job: Job) -> None:
    upstream = {name: record for name, record in job.provenance.items() if name != job.name}
    tables.write(job.table("shards"), job.outputs["table"], upstream)


def rank(job: Job, *, weights: dict[str, float], standardise: bool) -> None:
    """Each output beside `table` is a prediction file, of the kind that its name says."""
    instances = job.table("instances")
    ranked = ranking.rank(job.table("candidates"), job.tables("features"), weights, standardise)
    files = {kind: path for kind, path in job.outputs.items() if kind != "table"}
    for kind, path in files.items():
        write_text(path, _format(kind, instances, ranked))
    # A prediction file that is cut short still reads, with lower scores.
    job.write(ranked, checksums={kind: sha256(path) for kind, path in files.items()})


def _format(kind: str, instances: pl.DataFrame, ranking: pl.DataFrame) -> str:
    scored = scored_answers(kind, instances, ranking)
    if kind == "swords":
        return format_result(scored)
    rows = [(key, name, scored[name]) for key, name in instances["key", "instance"].iter_rows()]
    if kind == "ranked":
        return format_ranked(rows)
    return format_answers(((key, name, list(dict(words))) for key, name, words in rows), kind)


def gold(job: Job) -> None:
    rows = job.table("instances").drop_nulls("gold")["key", "instance", "gold"].iter_rows()
    entries = (
        (key, name, [f"{each['substitute']} {each['count']}" for each in words])
        for key, name, words in rows
    )
    write_text(job.outputs["gold"], format_answers(entries, "best"))


def metrics(
    job: Job, *, scope: Scope, config: Config, paper_weights: dict[str, float] | None = None
) -> None:
    instances = job.table("instances")
    files = {kind: job.path(f"predictions/{kind}") for kind in job.parts("predictions")}
    is_tsar = "tsar" in files
    reference = tsar_reference(instances) if is_tsar else run_reference(instances, scope.swords)
    checksums = provenance.merge(job.records["ranking"].values())["checksums"]
    for kind, path in files.items():
        if sha256(path) != checksums[kind]:
            raise DamagedFileError(path)
    kinds = [kind for kind in files if kind in reference.kinds]
    figures, counts = summarise(reference.tally({k: read_answers(files[k], k) for k in kinds}))
    systems = {"metrics": figures}
    if paper_weights:
        read = (job.table("candidates"), job.tables("features"))
        ranked = rank_as_the_paper(*read, paper_weights, config.proposal.scale)
        systems["paper"] = summarise(reference.tally(answers(kinds, instances, ranked)))[0]

    metrics_file, config_file = job.outputs["metrics"], job.outputs["config"]
    for table in (config_file.parent / "features").glob("*.parquet"):
        if table.stem not in config.features:
            table.unlink()  # left by an earlier run; the cache still has it
    if not instances["gold"].count():
        config_file.with_name("gold.txt").unlink(missing_ok=True)  # likewise
    write_text(config_file, yaml.safe_dump(config.model_dump(exclude=EXECUTION_KEYS)))
    dataset, split, signed = scope.dataset, scope.split, signature(job, scope, config)
    training = trained_on(scope, signed)
    result = {"dataset": dataset, "split": split, "instances": len(instances), **counts}
    write_json(metrics_file, {**result, **systems, "trained_on": training, "signature": signed})
    for part, data in training.items():
        if data["scored_here"]:
            logger.info(
                "%s was trained on %s %s, which is scored here", part, dataset, data["split"]
            )
