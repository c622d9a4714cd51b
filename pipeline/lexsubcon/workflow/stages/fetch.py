"""Downloads a model or a data file, and notes which revision or checksum it has."""

import logging
from typing import Any

from lexsubcon.core.errors import DamagedFileError
from lexsubcon.io.files import write_json
from lexsubcon.io.manifest import DataFile, Overlap
from lexsubcon.models.hub import find_models
from lexsubcon.models.pins import read_pins, write_pins
from lexsubcon.workflow.job import Job

logger = logging.getLogger(__name__)


def fetch(job: Job, *, download: dict[str, Any]) -> None:
    if "names" in download:
        _fetch_models(job, download["names"], download["stand_in"])
    else:
        _fetch_data(download)
        write_json(job.outputs["pins"], download)


def _fetch_models(job: Job, names: dict[str, str], stand_in: str | None) -> None:
    try:  # an upgrade or --forceall reruns this job, and must not bring in a newer revision
        pins = read_pins(job.outputs["pins"])
    except (FileNotFoundError, DamagedFileError):
        pins = find_models(names, stand_in)
    if replaced := sorted({pin.stands_in_for for pin in pins.values() if pin.stands_in_for}):
        logger.warning(
            "lexsubcon: warning: the hub refuses %s, so %s stands in",
            ", ".join(replaced),
            stand_in,
        )
    for name, pin in {pin.name: pin for pin in pins.values()}.items():
        logger.info("fetching %s", name)
        pin.folder()
    write_pins(job.outputs["pins"], pins)


def _fetch_data(download: dict[str, Any]) -> None:
    """Into the user's cache, where the stages that read the data find it."""
    # Imported here, as each takes longer than the job.
    if "file" in download:
        from lexsubcon.io import downloads

        downloads.fetch(DataFile(**download["file"]))
    elif "overlap" in download:
        from lexsubcon.benchmark.datasets.splits import overlapping_ids

        overlapping_ids(Overlap(**download["overlap"]))
    else:
        from lexsubcon.lexicon.wordnet_download import fetch_wordnet

        fetch_wordnet()
