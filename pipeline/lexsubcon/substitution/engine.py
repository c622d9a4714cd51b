"""The loaded models behind a `Substituter`."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np

from lexsubcon.config import Config
from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Ask, locate
from lexsubcon.core.threads import one_blas_thread
from lexsubcon.models.int8.session import UNPACKED_PASSES
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE, one_pass
from lexsubcon.substitution.one_pass.prediction import Prediction
from lexsubcon.substitution.one_pass.questions import passage_around
from lexsubcon.substitution.one_pass.table_files import ROLE
from lexsubcon.substitution.suggestions import Ranked, Suggestion
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.poor_targets import FOREIGN
from lexsubcon.substitution.wording.presenting import present
from lexsubcon.substitution.wording.screening import Screen
from lexsubcon.substitution.wording.simplicity import LEAST_CONFIDENCE
from lexsubcon.substitution.wording.tagging import tag, with_implied_pos
from lexsubcon.substitution.wording.targets import TargetFinder
from lexsubcon.substitution.wording.wording import Wordings

WARM_UP = "She *set* {} bright lamps there."  # each with its own number, or they would share a pass
TARGETS_IN_A_LANE = 18
EXCERPT_WORDS, QUOTED_WORDS = 60, 4  # on each side

logger = logging.getLogger(__name__)


class Engine:
    def __init__(
        self,
        config: Config,
        toolkit: Toolkit,
        blocked: Iterable[str] = (),
        allow_offensive: bool = False,
    ) -> None:
        self._config, self.toolkit, self.wordnet = config, toolkit, toolkit.wordnet
        self._model = one_pass(toolkit)
        self.finder = TargetFinder(self.wordnet, self._model.table.set_phrases)
        self._screen = Screen(self.wordnet, blocked, allow_offensive)
        self._is_warm = self._has_warned = False

    def warm_up(self) -> None:
        """Loads every model, each of which would otherwise wait for its first use."""
        if not self._is_warm:
            asks = [Ask(locate(WARM_UP.format(n)), 1) for n in range(UNPACKED_PASSES + 1)]
            self.suggest(asks)
            self.suggest(asks[:1])  # a lone pass has a session of its own
            self._model.table.word(WARM_UP)  # one that the table lacks
            self._is_warm = True

    def suggest(self, asks: Sequence[Ask]) -> list[Suggestion]:
        """The model reads some sentences while the answers to others are worded."""
        is_split = self._config.is_one_pass_alone and self.toolkit.has_lanes
        turns = _in_turns(asks, TARGETS_IN_A_LANE if is_split else TARGETS_AT_ONCE)
        run = self.toolkit.map if is_split else map
        with one_blas_thread():
            return [e for found in run(lambda own: list(self._answer(own)), turns) for e in found]

    def _answer(self, asks: Sequence[Ask]) -> Iterator[Suggestion]:
        targets = [with_implied_pos(each.target, self.wordnet) for each in asks]
        predictions = self._model.predict(targets)
        slots = [
            tag(str(number), target, prediction, self.wordnet)
            for number, (target, prediction) in enumerate(zip(targets, predictions, strict=True))
        ]
        slots = [_excerpt(s) if ask.excerpt else s for ask, s in zip(asks, slots, strict=True)]
        rankings = self._rankings(slots, predictions)
        for ask, slot, prediction, ranking in zip(asks, slots, predictions, rankings, strict=True):
            wordings = Wordings(slot, prediction, self._screen, self.finder.expressions)
            self._warn_if_foreign(slot.instance, wordings.warning)
            wording_of = partial(wordings.of, least=max(ask.least, LEAST_CONFIDENCE * ask.simpler))
            yield present(slot, ranking, wording_of, wordings.warning, ask.top, ask.simpler)

    def _rankings(
        self, slots: Sequence[Slot], predictions: Sequence[Prediction]
    ) -> Iterable[Iterable[Ranked]]:
        instances = [slot.instance for slot in slots]
        if self._config.is_one_pass_alone:
            return map(self._ranked_alone, instances, predictions)

        from lexsubcon.substitution.method import rank_lemmas  # and all the other models' code

        return rank_lemmas(instances, self.toolkit, self._config)

    def _ranked_alone(self, instance: Instance, prediction: Prediction) -> Iterator[Ranked]:
        """As the workflow's stages would rank them, without their tables."""
        config = self._config
        scores = prediction.proposals(instance.tag, config.candidates.count)
        own = np.array(list(scores.values()))
        mean, deviation = (own.mean(), own.std() or 1) if config.standardise else (0, 1)
        if instance.given:
            scores = {
                each: prediction.chosen_form(each, instance.tag)[1] for each in instance.given
            }
        weight = config.weights[ROLE] / float(deviation)
        for lemma in sorted(scores, key=lambda lemma: -weight * scores[lemma]):
            score = weight * (scores[lemma] - float(mean))
            yield Ranked(lemma, score, {ROLE: score})

    def _warn_if_foreign(self, instance: Instance, warning: str | None) -> None:
        if not self._has_warned and warning and warning.startswith(FOREIGN):
            self._has_warned = True
            logger.warning(
                "%r does not look English, and substitutes are for English only",
                instance.window(QUOTED_WORDS).text,
            )


def _in_turns(asks: Sequence[Ask], size: int) -> Iterator[list[Ask]]:
    """Of about that size, but a sentence's targets stay together."""

    def sentence(ask: Ask) -> object:
        return ask.target.text, passage_around(ask.target.text, ask.target.start, ask.target.end)

    turn: list[Ask] = []
    for _, own in groupby(asks, sentence):
        for ask in own:
            turn.append(ask)
            if len(turn) == TARGETS_AT_ONCE:
                yield turn
                turn = []
        if len(turn) >= size:
            yield turn
            turn = []
    yield from filter(None, [turn])


def _excerpt(slot: Slot) -> Slot:
    return replace(slot, instance=slot.instance.window(EXCERPT_WORDS))
