"""Several systems' cached features -> one of the paper's tables of metrics."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from lexsubcon import provenance
from lexsubcon.evaluation.answers import answers
from lexsubcon.evaluation.comparison import Cell, compare
from lexsubcon.evaluation.formats import as_latex
from lexsubcon.evaluation.reference import Reference, run_reference
from lexsubcon.experiments.designs import FULL
from lexsubcon.experiments.markdown import caption, comparison_markdown
from lexsubcon.experiments.seeds import deviation, mean_tally
from lexsubcon.files import write_json, write_text
from lexsubcon.metrics.tally import Tally
from lexsubcon.ranking import rank
from lexsubcon.stages.job import Job
from lexsubcon.stages.signature import signature, trained_on

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    settings, averaged = job.settings, job.settings["averaged"]
    systems = {each["name"]: _own_part(job, **each) for each in settings["systems"]}
    first = next(iter(systems.values()))
    instances = first.table("instances")
    reference = run_reference(instances, settings["swords"])
    tallies = {name: _tally(system, reference) for name, system in systems.items()}
    metrics = list(next(iter(tallies.values())))
    seeded = {metric: [tallies[name][metric] for name in averaged] for metric in metrics}
    if averaged:
        tallies = {FULL: {metric: mean_tally(seeded[metric]) for metric in metrics}} | tallies
    cells = [
        replace(cell, deviation=deviation(seeded[cell.metric])) if cell.system == FULL else cell
        for cell in compare(tallies, metrics, reference.lemmas)
    ]

    rows = {name: {"metrics": _figures(cells, name)} for name in tallies}
    for name, system in systems.items():
        signed = signature(system)
        rows[name] |= {"trained_on": trained_on(system, signed), "signature": signed}
    notes = [*settings["notes"], *_training_notes(rows)]
    scope = {key: settings[key] for key in ("table", "dataset", "split")}
    scope |= {"instances": len(instances), "preset": first.settings["config"]["preset"]}
    markdown = comparison_markdown(cells, settings["published"], [caption(scope), *notes])
    json_file, markdown_file, latex_file = job.outputs
    write_json(json_file, {**scope, "notes": notes, "rows": rows})
    write_text(markdown_file, markdown)
    write_text(latex_file, as_latex(cells, " ".join([caption(scope), *notes])))
    logger.info("%s", markdown)


def _own_part(job: Job, name: str, config: Mapping[str, Any]) -> Job:
    """The job as it would be for this system alone."""
    prefix = f"{name}/"
    inputs = {k.removeprefix(prefix): v for k, v in job.inputs.items() if k.startswith(prefix)}
    record = provenance.merge(provenance.read(path) for each in inputs.values() for path in each)
    if config["pool"]["mode"] == "wide":
        inputs["ranker"] = job.inputs["ranker"]
    settings = {**job.settings, "config": config}
    return replace(job, inputs=inputs, settings=settings, provenance=record)


def _tally(system: Job, reference: Reference) -> dict[str, Tally]:
    config = system.settings["config"]
    features = {name: system.table(name) for name in config["features"]}
    ranking = rank(system.table("candidates"), features, config["weights"], config["standardise"])
    kinds = [kind for kind in system.settings["kinds"] if kind in reference.kinds]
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
