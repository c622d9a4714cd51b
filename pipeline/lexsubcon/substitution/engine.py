"""The loaded models behind a `Substituter`."""

import logging
from collections.abc import Iterable, Sequence

from lexsubcon.config import Config
from lexsubcon.core.queries import Target, locate
from lexsubcon.lexicon.english import looks_foreign
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.method import compute_tables, rank_tables
from lexsubcon.substitution.suggestions import Suggestion
from lexsubcon.substitution.wording.presenting import present, with_confidence
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.tagging import Tagger

WARM_UP = "It was a *bright* day."
NEARBY = 150  # characters

logger = logging.getLogger(__name__)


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
        self._warned = False
        self._tagger = Tagger(toolkit)
        self._screen = Screen(self.wordnet, blocked, allow_offensive)
        self.suggest([locate(WARM_UP)], 1)  # loads the other models

    def suggest(self, targets: Sequence[Target], top: int | None) -> list[Suggestion]:
        config, toolkit = self._config, self.toolkit
        self._warn_if_foreign(targets)
        slots = self._tagger.tag({str(number): each for number, each in enumerate(targets)})
        instances = [slot.instance for slot in slots]
        tables = compute_tables(instances, toolkit, config, config.features)
        ranking = with_confidence(rank_tables(tables, config), tables.get("learned"))
        return list(present(slots, ranking, config.weights, toolkit.wordnet, self._screen, top))

    def _warn_if_foreign(self, targets: Sequence[Target]) -> None:
        nearby = (each.text[max(0, each.start - NEARBY) : each.end + NEARBY] for each in targets)
        if not self._warned and (text := next(filter(looks_foreign, nearby), None)):
            self._warned = True
            logger.warning(
                "%r does not look English, and substitutes are for English only", text[:80]
            )
