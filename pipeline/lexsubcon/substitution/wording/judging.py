"""What a language model makes of a substitute in its sentence, and what that costs in log-odds."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from lexsubcon.lexicon.frequency import zipf
from lexsubcon.models.causal_lm import CausalLM
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.wording.fitting import Form, Slot

CONTEXT_CHARACTERS = 100
FOLLOWING_TOKENS = 2
OTHER_TAG_COST = 1.0  # in log-probability: the tagger is mostly right
RARER_BY_WORD = 1.5  # on the Zipf scale, for each further word of a phrase
# Past its tolerance, each measure costs log-odds at its slope: see benchmarks/fit_weights.py.
TOLERANCES = {"arrival": 2.0, "sequel": 1.0}
SLOPES = {"arrival": 0.4, "sequel": 1.1}
BONUS = 0.6  # for a word that costs nothing, so that as many targets get a confident answer


@dataclass(frozen=True)
class Judgement:
    """The measures are losses of log-probability, against the target's own."""

    word: str
    arrival: float  # of the word itself, beyond what its rarity explains
    sequel: float  # of the next token that loses most

    def excess(self, measure: str) -> float:
        return max(0.0, float(getattr(self, measure)) - TOLERANCES[measure])

    @property
    def shift(self) -> float:
        return BONUS - sum(slope * self.excess(measure) for measure, slope in SLOPES.items())


def choose_forms(
    slot: Slot, forms: Mapping[str, Sequence[Form]], toolkit: Toolkit
) -> dict[str, Judgement]:
    """For each lemma, the form that makes the likeliest sentence."""
    if not forms:
        return {}
    (start, end), text, target = slot.span, slot.instance.text, slot.instance.target
    words = list(dict.fromkeys(form.word for own in forms.values() for form in own))
    baseline, *rows = toolkit.fast_model("causal_lm", CausalLM).score(
        _left(slot),
        [text[start:end], *map(slot.filler, words)],
        text[end : end + CONTEXT_CHARACTERS],
        _following_tokens(slot),
    )
    gains = {word: row - baseline for word, row in zip(words, rows, strict=True)}

    def likelihood(form: Form) -> float:
        return float(gains[form.word].sum()) - OTHER_TAG_COST * (form.tag != slot.instance.tag)

    def judge(word: str) -> Judgement:
        own, *following = map(float, -gains[word])
        rarity = math.log(10) * (_zipf(target) - _zipf(word))
        return Judgement(word, own - rarity, max(following, default=0))

    return {lemma: judge(max(own, key=likelihood).word) for lemma, own in forms.items()}


def read_ahead(slot: Slot, toolkit: Toolkit, background: Executor) -> None:
    toolkit.fast_model("causal_lm", CausalLM).read_ahead(_left(slot), background)


def _following_tokens(slot: Slot) -> int:
    """One more finds a verb's preposition behind its object, and helps to choose a form."""
    return FOLLOWING_TOKENS + (slot.instance.pos == "v" or bool(slot.other_tags))


def _left(slot: Slot) -> str:
    start = slot.span[0]
    return slot.instance.text[max(0, start - CONTEXT_CHARACTERS) : start]


def _zipf(phrase: str) -> float:
    """wordfreq's own estimate for a phrase is nearly that of its rarest word."""
    return zipf(phrase) - RARER_BY_WORD * phrase.count(" ")
