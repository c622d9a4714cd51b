"""The words that people set against a word, like `apart` for `together`, by the masked LM."""

from functools import lru_cache

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.toolkit import Toolkit

# The text around the mask, and the weight of a word's log-probability there. The second pattern
# takes off what any related word gains in the first.
PATTERNS = {("whether {} or ", ", it does not matter."): 1.0, ("{} means ", "."): -0.5}
LEAST_CONTRAST = 0.4  # 2% of the words with three votes in CoInCo dev and LS07 trial pass it


class Alternatives:
    def __init__(self, toolkit: Toolkit) -> None:
        self._lm = toolkit.fast_model("masked_lm", ProposalLM)
        self._tokens = lru_cache(maxsize=100_000)(self._find_tokens)

    def hold(self, lemma: str, other: str) -> bool:
        """Only a word that is one token can be found."""
        return self._lm.vocabulary.get(other) in self._tokens(lemma)

    def _find_tokens(self, lemma: str) -> frozenset[int]:
        questions = [self._lm.masked(_blank(left.format(lemma), right)) for left, right in PATTERNS]
        (predictions,) = self._lm.predict([questions])
        contrast = np.einsum("p,pt->t", list(PATTERNS.values()), predictions)
        return frozenset(np.flatnonzero(contrast > LEAST_CONTRAST).tolist())


def _blank(left: str, right: str) -> Instance:
    return Instance("", f"{left}_{right}", len(left), len(left) + 1, "", "", "")
