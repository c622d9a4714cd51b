"""Runs one job: `python -m lexsubcon.stages DESCRIPTION`, with the JSON that a rule wrote."""

import json
import logging
import os
import sys

from lexsubcon.errors import LexSubConError
from lexsubcon.stages.running import run_job


def main(description: str) -> int:
    if json.loads(description)["models"]:  # the libraries' bars and notes would bury the progress
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        os.environ.setdefault("TQDM_DISABLE", "1")
    logger = logging.getLogger("lexsubcon")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        run_job(description)
    except LexSubConError as error:
        logger.error("lexsubcon: %s", error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
