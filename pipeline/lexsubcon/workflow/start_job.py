"""Starts one job of the workflow. Its order comes as JSON on standard input.

It is run by its path, and uses the package that it lies in, in any environment. So a job runs the
very code that was hashed, and conda's environment needs no copy of it.
"""

import ctypes
import gc
import json
import logging
import os
import sys
from contextlib import ExitStack
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

# Importing torch and transformers makes millions of lasting objects, and searching them for garbage
# again and again takes a quarter of a short job's time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def import_own_package() -> None:
    # A wheel from pip would load the system's copy first, which may be too old for conda's builds.
    if (cpp_library := Path(sys.prefix, "lib", "libstdc++.so.6")).exists():
        ctypes.CDLL(str(cpp_library))
    spec = spec_from_file_location("lexsubcon", Path(__file__).parents[1] / "__init__.py")
    assert spec
    assert spec.loader
    sys.modules["lexsubcon"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["lexsubcon"])


def main(fields: dict[str, Any]) -> int:
    if fields["runs_models"]:  # the libraries' bars and notes would bury the progress
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        os.environ.setdefault("TQDM_DISABLE", "1")  # tqdm reads it as it is imported
    import_own_package()
    from lexsubcon.core.errors import LexSubConError
    from lexsubcon.models.device import may_have_gpu
    from lexsubcon.workflow.running import Order, run_job

    order, logger = Order(**fields), logging.getLogger("lexsubcon")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        with ExitStack() as held:
            if order.runs_models and order.device != "cpu" and may_have_gpu():
                from lexsubcon.models.gpus import own_gpu  # loads torch

                held.enter_context(own_gpu())
            run_job(order)
    except LexSubConError as error:
        logger.error("lexsubcon: %s", error)
        return 1
    return 0


if __name__ == "__main__":
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    status = main(json.load(sys.stdin))
    gc.freeze()  # or they are searched once more at exit
    sys.exit(status)
