"""The paper's table 3, from the stages' recorded times and their models."""

import csv
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tabulate import tabulate

from lexsubcon.benchmark.experiments.markdown import PAPERS_FIGURES, caption, markdown
from lexsubcon.io import provenance
from lexsubcon.io.files import write_json, write_text
from lexsubcon.models.loading import count_parameters
from lexsubcon.models.pins import read_pins
from lexsubcon.workflow.job import Job

NOTE = (
    "Seconds are summed over shards, with model loading, from when each stage really ran. "
    "Parameters count each model of a row once, without its task head."
)

logger = logging.getLogger(__name__)


def costs_table(
    job: Job,
    *,
    dataset: str,
    split: str,
    preset: str,
    limit: int | None,
    published: dict[str, dict[str, int]],
) -> None:
    rows = {name: _cost(job, name) for name in job.parts("tables")}
    scope = {"dataset": dataset, "split": split, "preset": preset, "limit": limit}
    scope |= {"table": "costs", "instances": len(job.table("instances"))}
    ran = provenance.merge(job.provenance.values())
    signed = {key: "+".join(ran[key]) for key in ("device", "precision")}
    notes = [caption(scope), "Run on {device}, in {precision}.".format(**signed), NOTE]

    def shown(theirs: Mapping[str, Any]) -> list[dict[str, str]]:
        return [_shown(name, cost, theirs.get(name)) for name, cost in rows.items()]

    text = markdown(shown(published), notes + [PAPERS_FIGURES] * bool(published))
    latex = tabulate(shown({}), "keys", "latex_booktabs", disable_numparse=True)
    write_json(job.outputs["json"], {**scope, **signed, "notes": [NOTE], "rows": rows})
    write_text(job.outputs["markdown"], text)
    write_text(job.outputs["latex"], f"% {' '.join(notes)}\n{latex}\n")
    logger.info("%s", text)


def _cost(job: Job, row: str) -> dict[str, Any]:
    pins = {pin.name: pin for path in job.paths(f"pins/{row}") for pin in read_pins(path).values()}
    models = {name: count_parameters(pin.folder()) for name, pin in sorted(pins.items())}
    times = list(map(_seconds, job.paths(f"tables/{row}")))
    seconds = None if None in times else round(sum(filter(None, times)), 1)
    return {"parameters": sum(models.values()), "seconds": seconds, "models": models}


def _seconds(output: Path) -> float | None:
    """From the file that the stage's rule has as its `benchmark`."""
    shard = output if output.suffix == ".parquet" else output.parent.with_name("1-of-1.encoder")
    record = shard.with_suffix(".benchmark.tsv")
    if not record.is_file():
        return None
    with record.open(encoding="utf-8") as file:
        return float(next(csv.DictReader(file, delimiter="\t"))["s"])


def _shown(name: str, cost: Mapping[str, Any], theirs: Mapping[str, int] | None) -> dict[str, str]:
    seconds = "unrecorded" if cost["seconds"] is None else f"{cost['seconds']:,.0f}"
    return {
        "part": name,
        "parameters": f"{cost['parameters']:,}",
        "seconds": f"{seconds} ({theirs['seconds']:,})" if theirs else seconds,
    }
