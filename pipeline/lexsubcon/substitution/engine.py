"""The loaded models behind a `Substituter`."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace

from lexsubcon.config import Config
from lexsubcon.core.instances import MAX_CHARACTERS_PER_WORD, Instance
from lexsubcon.core.queries import Ask, Target, locate
from lexsubcon.core.threads import CORES
from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon.english import looks_foreign, other_languages
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.models.int8.session import UNPACKED_PASSES
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.confidence import RANKER_ALONE
from lexsubcon.substitution.method import compute_tables, rank_tables, read_ahead
from lexsubcon.substitution.suggestions import Suggestion
from lexsubcon.substitution.wording import judging
from lexsubcon.substitution.wording.checking import Checker, Need
from lexsubcon.substitution.wording.fitting import LOOK_BACK
from lexsubcon.substitution.wording.presenting import DEFAULT_TOP, present
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.simplicity import LEAST_CONFIDENCE
from lexsubcon.substitution.wording.tagging import WINDOW, Tagger
from lexsubcon.substitution.wording.targets import TargetFinder

WARM_UP = "She *set* {} bright lamps there."  # each with its own number, or they would share a pass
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
        self.wordnet, self.finder = toolkit.wordnet, TargetFinder(toolkit.wordnet)
        self._reach = max(config.window, WINDOW) * MAX_CHARACTERS_PER_WORD + LOOK_BACK
        self._blend, self._warned, self._asked = config.blend(), False, 0
        self._ranks_by_confidence = config.standardise and (
            config.weights == (self._blend or RANKER_ALONE).weights
        )
        self._tagger, self._read = Tagger(toolkit), config.checking_features()
        screen = Screen(self.wordnet, blocked, allow_offensive)
        self._checker = Checker(toolkit, screen, self.finder.expressions)

    def warm_up(self) -> None:
        """Loads every model, each of which would otherwise wait for its first use."""
        if self._asked <= UNPACKED_PASSES:
            self.suggest([Ask(locate(WARM_UP.format(n)), 1) for n in range(UNPACKED_PASSES + 1)])
        other_languages()

    def suggest(self, asks: Sequence[Ask]) -> list[Suggestion]:
        """A lone target's stages wait for each other, so the idle lanes read ahead for them."""
        self._warn_if_foreign(asks)
        # The first answers open each graph anew, and would hold several at once.
        is_settled, self._asked = self._asked > UNPACKED_PASSES, self._asked + len(asks)
        if len(asks) == 1 and is_settled and self.toolkit.has_lanes:
            with ThreadPoolExecutor(CORES.lanes - 1) as background:
                return self._answer(asks, background)
        return self._answer(asks, None)

    def _answer(self, asks: Sequence[Ask], background: Executor | None) -> list[Suggestion]:
        config, toolkit = self._config, self.toolkit
        if background:
            target = asks[0].target
            blank = Instance("", target.text, target.start, target.end, "", "", "")
            read_ahead(blank, toolkit, config, background)
        slots = self._tagger.tag({str(number): each.target for number, each in enumerate(asks)})
        tables = compute_tables([slot.instance for slot in slots], toolkit, config, config.features)
        if background:
            judging.read_ahead(slots[0], toolkit, background)
        ranking = rank_tables(tables, config)
        features, needs = {name: tables[name] for name in self._read}, list(map(self._need, asks))
        checks = self._checker.check(slots, tables["candidates"], features, self._blend, needs)
        return list(present(slots, ranking, checks, config.weights, config.standardise, asks))

    def embed(self, words: Sequence[str]) -> dict[str, Floats]:
        return self.toolkit.fast_model("senses", SentenceEncoder).embed(words)

    def excerpt(self, target: Target) -> Target:
        """With all that the models see. A whole text would be copied for each substitute."""
        first = max(0, target.start - self._reach)
        text = target.text[first : target.end + self._reach]
        start, end = target.start - first, target.end - first
        return replace(target, text=text, start=start, end=end, british=is_british(target.text))

    def _need(self, ask: Ask) -> Need:
        least = max(ask.least, LEAST_CONFIDENCE * ask.simpler)
        takes_first = self._ranks_by_confidence and not ask.simpler
        return Need((ask.top or DEFAULT_TOP) if takes_first else None, least)

    def _warn_if_foreign(self, asks: Sequence[Ask]) -> None:
        targets = (each.target for each in asks)
        nearby = (each.text[max(0, each.start - NEARBY) : each.end + NEARBY] for each in targets)
        if not self._warned and (text := next(filter(looks_foreign, nearby), None)):
            self._warned = True
            logger.warning(
                "%r does not look English, and substitutes are for English only", text[:80]
            )
