"""The loaded models behind a `Substituter`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from lexsubcon.config import Config
from lexsubcon.models.loading import quiet_loading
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
        with quiet_loading():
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
