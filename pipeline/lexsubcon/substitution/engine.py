"""The loaded models behind a `Substituter`."""

from collections.abc import Iterable, Sequence

from lexsubcon.config import Config
from lexsubcon.core.queries import Target, locate
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.method import compute_tables, rank_tables
from lexsubcon.substitution.suggestions import Suggestion
from lexsubcon.substitution.wording.presenting import present, with_confidence
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.tagging import Tagger

WARM_UP = "It was a *bright* day."


class Engine:
    def __init__(
        self,
        config: Config,
        toolkit: Toolkit,
        blocked: Iterable[str] = (),
        allow_offensive: bool = False,
    ) -> None:
        self._config, self.toolkit = config, toolkit
        self.wordnet, self.window = toolkit.wordnet, config.window
        self._tagger = Tagger(toolkit)
        self._screen = Screen(self.wordnet, blocked, allow_offensive)
        self.suggest([locate(WARM_UP)], 1)  # loads the other models

    def suggest(self, targets: Sequence[Target], top: int | None) -> list[Suggestion]:
        config, toolkit = self._config, self.toolkit
        slots = self._tagger.tag({str(number): each for number, each in enumerate(targets)})
        instances = [slot.instance for slot in slots]
        tables = compute_tables(instances, toolkit, config, config.features)
        ranking = with_confidence(rank_tables(tables, config), tables.get("learned"))
        return list(present(slots, ranking, config.weights, toolkit.wordnet, self._screen, top))
