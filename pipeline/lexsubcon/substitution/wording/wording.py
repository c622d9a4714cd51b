"""Words a lemma for its sentence, and says how surely it can be used there."""

from typing import NamedTuple

from lexsubcon.lexicon.expressions import Expressions
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.one_pass.prediction import Prediction
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.poor_targets import POOR_BELOW, why_poor, why_untouchable
from lexsubcon.substitution.wording.screening import Screen


class Wording(NamedTuple):
    word: str
    confidence: float


class Wordings:
    """For one target."""

    def __init__(
        self, slot: Slot, prediction: Prediction, screen: Screen, expressions: Expressions
    ) -> None:
        self._slot, self._prediction, self._screen = slot, prediction, screen
        self._wordnet: WordNet = screen.wordnet
        self.warning = why_untouchable(slot.instance, self._wordnet)
        self._proposes = not self.warning
        if not self.warning and prediction.confidence(prediction.best) < POOR_BELOW:
            self.warning = why_poor(slot.instance, self._wordnet, expressions)

    def of(self, lemma: str, least: float = 0) -> Wording | None:
        """None for a proposal that is screened out, or has less than the `least` confidence."""
        slot, instance, prediction = self._slot, self._slot.instance, self._prediction
        if instance.given or slot.is_form_given:
            typed = slot.typed.get(lemma)
            form, score = prediction.chosen_form(lemma, instance.tag, typed, slot.is_form_given)
        else:
            form, score = prediction.best_form(lemma, instance.tag)
        confidence = prediction.confidence(score)
        if instance.given:
            return Wording(slot.spelt(form, lemma, self._wordnet), confidence)
        if not self._proposes or confidence < least:
            return None
        word = slot.spelt(form, lemma, self._wordnet)
        return Wording(word, confidence) if self._screen.passes(lemma, instance, word) else None
