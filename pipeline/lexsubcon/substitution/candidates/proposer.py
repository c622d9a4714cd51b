"""The proposer: a masked LM that is trained to give substitutes, words and phrases alike.

It reads the sentence with a mask before the target, which is in brackets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats, highest, log_sum_exp
from lexsubcon.io.prepared import code_version, map_arrays, prepared, write_arrays
from lexsubcon.models.hub import model_identity
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.candidates.decoys import Decoys
from lexsubcon.substitution.candidates.word_table import Vocabulary, Words, vocabularies

ROLE = "trained_proposal"
BRACKETS = "[]"
MOST_PIECES = 4
KINDS = 2 * MOST_PIECES  # by a word's number of pieces, and whether it is a phrase
USUAL_ZIPF, USUAL_LOG_PROBABILITY = 4.0, -8.0
# Training favours short, common words, which fit loosely anywhere. These even that out.
ZIPF_COST, PIECES_BONUS, PHRASE_BONUS = 0.6, 2.0, 2.0
OWN_RANK = 1000
DECOY_COST = 3.0  # training sees too few decoys to unlearn them
SHORTLIST = 3  # times as many words as are wanted, since decoys drop out


@dataclass(frozen=True)
class Spellings:
    """Words as the proposer's pieces. The fields are arrays, or tensors in training."""

    pieces: Any  # [word, piece]
    shares: Any  # of each piece in the word's mean; 0 for padding
    kind: Any
    zipf: Any

    @classmethod
    def of(cls, words: Words, tokenizer: WordPieces) -> Self:
        pieces = np.zeros((len(words.lemma), MOST_PIECES), np.int64)
        shares = np.zeros(pieces.shape, np.float32)
        for row, whole in enumerate(tokenizer.pieces(list(words.lemma))):
            ids = whole[:MOST_PIECES]
            pieces[row, : len(ids)], shares[row, : len(ids)] = ids, 1 / len(ids)
        is_phrase = np.array([" " in lemma for lemma in words.lemma])
        kind = (shares > 0).sum(1) - 1 + MOST_PIECES * is_phrase
        return cls(pieces, shares, kind, (words.zipf - USUAL_ZIPF).astype(np.float32))

    def logits(self, log_probabilities: Any, kinds: Any) -> Any:
        """From one prediction over the pieces. Each kind of word has its own learned weights."""
        pieces, weights = log_probabilities[self.pieces] - USUAL_LOG_PROBABILITY, kinds[self.kind]
        mean = (pieces * self.shares).sum(-1)
        terms = (3, self.zipf, mean, pieces[:, 0] - mean)
        return mean + sum(weights[:, place] * term for place, term in enumerate(terms))

    def levelling(self) -> Any:
        bonuses = PIECES_BONUS * (self.kind > 0) + PHRASE_BONUS * (self.kind >= MOST_PIECES)
        return bonuses - ZIPF_COST * self.zipf


def question(instance: Instance, tokenizer: WordPieces, brackets: str = BRACKETS) -> TokenSequence:
    (sentence,) = tokenizer.encode(instance, [instance.target])
    ids, start, end = sentence.ids, sentence.start, sentence.end
    opening, closing = (each[0] for each in tokenizer.pieces(list(brackets)))
    middle = [tokenizer.mask_id, opening, *ids[start:end], closing]
    return TokenSequence([*ids[:start], *middle, *ids[end:]], [start])


def wanted_meaning(state: Any, target_vector: Any, head: Mapping[str, Any]) -> Any:
    """A word's logit grows by the product of this and its vector in the `senses` model."""
    return (head["meaning"] * state).sum(-1) + head["likeness"] * target_vector


class Proposals:
    """The proposer's answer for one target. Only the vocabulary sets the scale."""

    def __init__(
        self,
        lm: ProposalLM,
        vocabulary: Vocabulary,
        spellings: Spellings,
        target: Words,
        decoys: Decoys,
        state: Floats,
        prediction: Floats,
    ) -> None:
        self._lm, self._vocabulary, self._decoys = lm, vocabulary, decoys
        self._prediction = prediction
        # Nothing in training lowers the target's own piece, which would lift `cancel out`.
        if len(own := lm.pieces(list(target.lemma))[0]) == 1:
            self._prediction[own] = np.partition(self._prediction, -OWN_RANK)[-OWN_RANK]
        self._meaning = wanted_meaning(state, target.vector.floats()[0], lm.head)
        self._logits = self._logits_of(vocabulary.words, spellings)
        self._logits[~vocabulary.others(target.forms[0])] = -np.inf
        self._total = log_sum_exp(self._logits)

    def best(self, count: int) -> list[str]:
        rows = highest(self._logits, np.isfinite(self._logits), SHORTLIST * count)
        lemmas = self._vocabulary.words.lemma[rows]
        logits = self._logits[rows] - DECOY_COST * self._decoys.among(lemmas)
        return list(lemmas[highest(logits, np.isfinite(logits), count)])

    def scores(self, words: Words) -> Floats:
        """Log-probabilities, in a softmax over the vocabulary, less the cost of a decoy."""
        scores: Floats = self._logits_of(words, Spellings.of(words, self._lm)) - self._total
        return scores - DECOY_COST * self._decoys.among(words.lemma)

    def _logits_of(self, words: Words, spellings: Spellings) -> Floats:
        spelt: Floats = spellings.logits(self._prediction, self._lm.head["kinds"])
        spelt += spellings.levelling()
        return spelt + words.vector.dots(self._meaning)


def propose(instances: Sequence[Instance], toolkit: Toolkit) -> list[Proposals]:
    lm = toolkit.adapted_model(ROLE, ProposalLM)
    states = lm.last_states([question(each, lm) for each in instances])
    predictions, spellings = lm.decode(states), toolkit.made(_common_spellings)

    def answer(place: int) -> Proposals:
        instance = instances[place]
        vocabulary = vocabularies(toolkit)[instance.pos]
        target = vocabulary.look_up([instance.lemma], toolkit)
        decoys, own = Decoys(instance, toolkit.wordnet), (states[place][0], predictions[place][0])
        return Proposals(lm, vocabulary, spellings[instance.pos], target, decoys, *own)

    return toolkit.map(answer, range(len(instances)))


def _common_spellings(toolkit: Toolkit) -> dict[str, Spellings]:
    common = vocabularies(toolkit)

    def write(folder: Path) -> None:
        lm = toolkit.adapted_model(ROLE, ProposalLM)
        for pos, vocabulary in common.items():
            write_arrays(folder / pos, asdict(Spellings.of(vocabulary.words, lm)))

    identity = [
        common["n"].folder.name,
        model_identity(toolkit.folders[ROLE]),
        code_version(__file__),
    ]
    folder = prepared("spellings", identity, write)
    return {pos: Spellings(**map_arrays(folder / pos)) for pos in common}
