"""One of the paper's tables of metrics, from several systems' cached features."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from lexsubcon.benchmark.evaluation.answers import answers
from lexsubcon.benchmark.evaluation.comparison import Cell, compare
from lexsubcon.benchmark.evaluation.formats import as_latex
from lexsubcon.benchmark.evaluation.reference import Reference, run_reference
from lexsubcon.benchmark.experiments.designs import FULL
from lexsubcon.benchmark.experiments.markdown import caption, comparison_markdown
from lexsubcon.config import Config
from lexsubcon.io.files import write_json, write_text
from lexsubcon.metrics.tally import Tally, deviation, mean_tally
from lexsubcon.substitution.ranking import rank
from lexsubcon.workflow.job import Job
from lexsubcon.workflow.stages.signature import Scope, signature, trained_on

logger = logging.getLogger(__name__)


def paper_table(
    job: Job,
    *,
    table: str,
    scope: Scope,
    given_candidates: bool,
    configs: list[tuple[str, Config]],
    averaged: list[str],
    notes: list[str],
    published: dict[str, dict[str, int | float]],
) -> None:
    systems = {name: (job.narrowed(f"systems/{name}"), config) for name, config in configs}
    first, first_config = next(iter(systems.values()))
    instances = first.table("instances")
    reference = run_reference(instances, scope.swords)
    kinds = [kind for kind in reference.kinds if (kind == "ranked") == given_candidates]
    tallies = {name: _tally(*system, reference, kinds) for name, system in systems.items()}
    metrics = list(next(iter(tallies.values())))
    seeded = {metric: [tallies[name][metric] for name in averaged] for metric in metrics}
    if averaged:
        tallies = {FULL: {metric: mean_tally(seeded[metric]) for metric in metrics}} | tallies
    cells = [
        replace(cell, deviation=deviation(seeded[cell.metric])) if cell.system == FULL else cell
        for cell in compare(tallies, metrics, reference.lemmas)
    ]

    rows = {name: {"metrics": _figures(cells, name)} for name in tallies}
    for name, (system, config) in systems.items():
        signed = signature(system, scope, config)
        rows[name] |= {"trained_on": trained_on(scope, signed), "signature": signed}
    notes = [*notes, *_training_notes(rows)]
    heading = {"table": table, "dataset": scope.dataset, "split": scope.split}
    shown = {**heading, "instances": len(instances), "preset": first_config.preset}
    markdown = comparison_markdown(cells, published, [caption(shown), *notes])
    write_json(job.outputs["json"], {**shown, "notes": notes, "rows": rows})
    write_text(job.outputs["markdown"], markdown)
    write_text(job.outputs["latex"], as_latex(cells, " ".join([caption(shown), *notes])))
    logger.info("%s", markdown)


def _tally(system: Job, config: Config, reference: Reference, kinds: list[str]) -> dict[str, Tally]:
    features = system.tables("features")
    ranking = rank(system.table("candidates"), features, config.weights, config.standardise)
    return reference.tally(answers(kinds, system.table("instances"), ranking))


def _figures(cells: list[Cell], system: str) -> dict[str, Any]:
    return {
        cell.metric: {
            **asdict(cell.score),
            "deviation": cell.deviation,
            "difference": cell.difference and asdict(cell.difference),
        }
        for cell in cells
        if cell.system == system
    }


def _training_notes(rows: Mapping[str, Mapping[str, Any]]) -> list[str]:
    notes = (
        f"The {part} was trained on {data['dataset']} {data['split']}, which is scored here."
        for row in rows.values()
        for part, data in row.get("trained_on", {}).items()
        if data["scored_here"]
    )
    return list(dict.fromkeys(notes))
