"""One caller at a time runs the library's models, and only in the process that loaded them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lexsubcon.core.errors import LexSubConError

_lock = threading.RLock()  # the models use every core as it is, and tokenizers can't be shared
_loaded_in: int | None = None


@contextmanager
def using_models() -> Iterator[None]:
    global _loaded_in
    if _loaded_in not in (None, os.getpid()):
        # The libraries' thread pools don't survive a fork, and would wait for ever.
        raise LexSubConError(
            "this process was forked after models were loaded: start the workers first, "
            "or with multiprocessing.get_context('spawn')"
        )
    _loaded_in = os.getpid()
    with _lock:
        yield
