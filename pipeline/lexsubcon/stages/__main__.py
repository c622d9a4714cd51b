"""Runs one job of the workflow. Its description comes as JSON on standard input."""

import gc
import json
import logging
import os
import sys
from contextlib import ExitStack
from typing import Any

from lexsubcon.errors import LexSubConError

# Importing torch and transformers makes millions of lasting objects, and searching them for garbage
# again and again takes a quarter of a short job's time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(description: dict[str, Any]) -> int:
    if description["on_device"]:  # the libraries' bars and notes would bury the progress
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        os.environ.setdefault("TQDM_DISABLE", "1")
    from lexsubcon.stages.running import run_job  # tqdm reads that variable as it is imported

    logger = logging.getLogger("lexsubcon")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        with ExitStack() as held:
            if description["on_device"] and description["device"] != "cpu":
                from lexsubcon.models.gpus import own_gpu  # loads torch

                held.enter_context(own_gpu())
            run_job(description)
    except LexSubConError as error:
        logger.error("lexsubcon: %s", error)
        return 1
    return 0


if __name__ == "__main__":
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    status = main(json.load(sys.stdin))
    gc.freeze()  # or they are searched once more at exit
    sys.exit(status)
