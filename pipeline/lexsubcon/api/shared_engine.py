"""An engine for many threads. They take turns, and those that wait together share a batch."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event
from typing import Any

from lexsubcon.api.model_lock import using_models
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Ask
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE
from lexsubcon.substitution.suggestions import Suggestion

LARGEST_BATCH = TARGETS_AT_ONCE
# How many targets of one request the server scores in a turn, before the next request has its own.
SERVED_TURN = {"cpu": 16, "cuda": 64}
# Set while the server answers a request. The event says that its client has left.
served: ContextVar[Event | None] = ContextVar("served", default=None)


@dataclass(eq=False)
class Turn:
    asks: Sequence[Ask]
    found: list[Suggestion] | None = None


class SharedEngine(Engine):
    def __init__(self, *arguments: Any) -> None:
        self._waiting: list[Turn] = []
        super().__init__(*arguments)

    def suggest(self, asks: Sequence[Ask]) -> list[Suggestion]:
        abandoned, found = served.get(), []
        size = SERVED_TURN[self.toolkit.device] if abandoned else LARGEST_BATCH
        for first in range(0, len(asks), size):
            if abandoned and abandoned.is_set():
                raise LexSubConError("the client has left")
            found += self._take(Turn(asks[first : first + size]))
        return found

    def _warn_if_foreign(self, instance: Instance, warning: str | None) -> None:
        if not served.get():  # the log would quote the text
            super()._warn_if_foreign(instance, warning)

    def _take(self, mine: Turn) -> list[Suggestion]:
        self._waiting.append(mine)
        try:
            with using_models():
                if mine.found is None and len(together := self._with_others(mine)) > 1:
                    self._try_together(together)
                return super().suggest(mine.asks) if mine.found is None else mine.found
        finally:
            self._waiting.remove(mine)

    def _with_others(self, mine: Turn) -> list[Turn]:
        together, size = [mine], len(mine.asks)
        for each in list(self._waiting):
            if each is not mine and each.found is None and size + len(each.asks) <= LARGEST_BATCH:
                together.append(each)
                size += len(each.asks)
        return together

    def _try_together(self, turns: Sequence[Turn]) -> None:
        try:
            found = iter(super().suggest([ask for turn in turns for ask in turn.asks]))
        except Exception:
            return  # each will meet its own error, if it has one, in its own turn
        for turn in turns:
            turn.found = [next(found) for _ in turn.asks]
