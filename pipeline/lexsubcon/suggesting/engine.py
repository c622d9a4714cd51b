"""The loaded models behind a `Substituter`."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from transformers.utils import logging as transformers_logging

from lexsubcon.config import Config
from lexsubcon.scoring import compute_tables, rank_tables
from lexsubcon.store import open_toolkit
from lexsubcon.suggesting.presenting import present, with_confidence
from lexsubcon.suggesting.queries import Target, locate
from lexsubcon.suggesting.results import Suggestion
from lexsubcon.suggesting.screening import Screen
from lexsubcon.suggesting.tagging import Tagger

WARM_UP = "It was a *bright* day."


class Engine:
    def __init__(
        self, config: Config, encoder: Path | None, blocked: Iterable[str], allow_offensive: bool
    ) -> None:
        self._config = config
        with _quiet_loading():
            self._toolkit = open_toolkit(config, encoder)
            self._tagger = Tagger(self._toolkit)
            self._screen = Screen(self._toolkit.wordnet, blocked, allow_offensive)
            self.suggest([locate(WARM_UP)], 1)  # loads the other models

    def suggest(self, targets: Sequence[Target], top: int | None) -> list[Suggestion]:
        config, toolkit = self._config, self._toolkit
        slots = self._tagger.tag({str(number): each for number, each in enumerate(targets)})
        instances = [slot.instance for slot in slots]
        tables = compute_tables(instances, toolkit, config, config.features)
        ranking = with_confidence(rank_tables(tables, config), tables.get("learned"))
        return list(present(slots, ranking, config.weights, toolkit.wordnet, self._screen, top))


@contextmanager
def _quiet_loading() -> Iterator[None]:
    """transformers reports every unused weight. The program's own settings come back after."""
    level, bars = (
        transformers_logging.get_verbosity(),
        transformers_logging.is_progress_bar_enabled(),
    )
    transformers_logging.set_verbosity(logging.ERROR)
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        transformers_logging.set_verbosity(level)
        if bars:
            transformers_logging.enable_progress_bar()  # type: ignore[no-untyped-call]
