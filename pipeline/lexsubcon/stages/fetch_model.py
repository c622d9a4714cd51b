"""Model names -> downloaded models, and a file that pins their revisions."""

import logging

from lexsubcon.models.hub import find_models
from lexsubcon.models.pins import write_pins
from lexsubcon.stages.job import Job

logger = logging.getLogger(__name__)


def run(job: Job) -> None:
    pins = find_models(job.settings["names"], job.settings["stand_in"])
    if replaced := sorted({pin.stands_in_for for pin in pins.values() if pin.stands_in_for}):
        logger.warning(
            "lexsubcon: warning: the hub refuses %s, so %s stands in",
            ", ".join(replaced),
            job.settings["stand_in"],
        )
    for name, pin in {pin.name: pin for pin in pins.values()}.items():
        logger.info("fetching %s", name)
        pin.folder()
    write_pins(job.outputs[0], pins)
