"""One caller at a time runs the library's models, and only in the process that loaded them."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from lexsubcon.core.errors import LexSubConError

# The models use every core as it is, and tokenizers can't be shared. Threads wait in a line,
# because a plain lock would let a busy one take it again and again.
_line: deque[int] = deque()
_moved = threading.Condition()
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
    _loaded_in, me = os.getpid(), threading.get_ident()
    if me in list(_line):  # it has the turn already
        yield
        return
    _line.append(me)
    try:
        with _moved:
            _moved.wait_for(lambda: _line[0] == me)
        yield
    finally:
        with _moved:
            _line.remove(me)
            _moved.notify_all()
