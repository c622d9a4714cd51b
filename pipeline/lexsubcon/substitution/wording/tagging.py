"""Works out a target's lemma, part of speech and form.

The masked LM says which words could stand in its place, and their dictionary readings vote.
Brill's tagger and each reading's frequency weigh in too.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Target
from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.brill import brill_pos
from lexsubcon.lexicon.readings import (
    Reading,
    candidate_lemma,
    known_readings,
    readings,
    readings_of_lemma,
)
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.wording.fitting import Slot

WINDOW = 8
VOTERS = 40
TEMPERATURE = 2.0
# Set on 2,500 items of CoInCo dev.
PRIOR_WEIGHT, VOTES_WEIGHT, BRILL_WEIGHT = 0.5, 0.7, 1.5
UNSEEN_SHARE = 0.01
DOUBT = 2  # in SemCor counts; WordNet lists even `it` and `in` as nouns, but with none
DETERMINER = re.compile(r"\b(?:an?|[Tt]he|[Mm]y|[Yy]our|[Oo]ur|[Tt]heir|[Ii]ts) \Z")
FINITE = ("VB", "VBD", "VBZ")
FORMS_OF_BE = {"VB": ("be", "are", "am"), "VBD": ("was", "were")}


class Tagger:
    def __init__(self, toolkit: Toolkit) -> None:
        self._wordnet = toolkit.wordnet
        self._lm = toolkit.fast_model("masked_lm", ProposalLM)
        self._words = list(self._lm.vocabulary)
        self._tokens = np.array(list(self._lm.vocabulary.values()))
        self._tag_shares = lru_cache(maxsize=100_000)(self._compute_tag_shares)

    def tag(self, targets: Mapping[str, Target]) -> list[Slot]:
        """A slot for each target, whose key becomes the instance's id."""
        blanks = [Instance(key, t.text, t.start, t.end, "", "", "") for key, t in targets.items()]
        options = {key: self._options(target) for key, target in targets.items()}
        unsure = [
            blank
            for blank in blanks
            if len(options[blank.id]) > 1 or next(iter(options[blank.id])).tag in FORMS_OF_BE
        ]
        predictions = dict(zip((each.id for each in unsure), self._predict(unsure), strict=True))
        return [
            self._slot(blank, targets[blank.id], options[blank.id], predictions.get(blank.id))
            for blank in blanks
        ]

    def _options(self, target: Target) -> dict[Reading, float]:
        word = " ".join(target.text[target.start : target.end].lower().split())
        options = readings(word, self._wordnet, target.pos)
        if target.lemma:
            own = {each: count for each, count in options.items() if each.lemma == target.lemma}
            options = own or readings_of_lemma(word, target.lemma, target.pos)
        options = {each: n for each, n in options.items() if each.tag == target.tag} or options
        if DETERMINER.search(target.text, max(0, target.start - 10), target.start):
            # No count may outweigh this: `saw` is nearly always a verb, but not in `a saw`.
            return {each: n for each, n in options.items() if each.tag not in FINITE} or options
        return options

    def _predict(self, instances: Sequence[Instance]) -> list[Floats]:
        groups = []
        for instance in instances:
            (sentence,) = self._lm.encode(instance.window(WINDOW), [instance.target])
            masked = [*sentence.ids[: sentence.start], self._lm.mask_id]
            groups.append([TokenSequence(masked + sentence.ids[sentence.end :], [sentence.start])])
        return [rows[0] for rows in self._lm.predict(groups)]

    def _slot(
        self,
        blank: Instance,
        target: Target,
        options: Mapping[Reading, float],
        prediction: Floats | None,
    ) -> Slot:
        reading, be = next(iter(options)), None
        if prediction is not None:
            votes = self._votes(prediction, blank.target.lower())
            reading = _choose(options, votes, brill_pos(blank.window(WINDOW)))
            known = [w for w in FORMS_OF_BE.get(reading.tag, ()) if w in self._lm.vocabulary]
            be = max(known, key=lambda word: prediction[self._lm.vocabulary[word]], default=None)
        typed = {
            candidate_lemma(word.lower(), reading.pos, reading.tag, self._wordnet): word
            for word in target.candidates
        }
        return Slot(replace(blank, **reading._asdict(), given=tuple(typed)), be, typed)

    def _votes(self, prediction: Floats, own_word: str) -> dict[str, float]:
        """Each tag's share of the likeliest words."""
        scores = prediction[self._tokens]
        votes: dict[str, float] = defaultdict(float)
        for row in np.argsort(-scores, kind="stable")[:VOTERS]:
            if self._words[row] != own_word:
                for tag, share in self._tag_shares(self._words[row]).items():
                    votes[tag] += share * float(np.exp(scores[row] / TEMPERATURE))
        total = sum(votes.values()) or 1
        return {tag: vote / total for tag, vote in votes.items()}

    def _compute_tag_shares(self, word: str) -> dict[str, float]:
        found = known_readings(word, self._wordnet)
        shares: dict[str, float] = defaultdict(float)
        for reading, count in found.items():
            shares[reading.tag] += count / (sum(found.values()) + DOUBT)
        return shares


def _choose(
    options: Mapping[Reading, float], votes: Mapping[str, float], brill: str | None
) -> Reading:
    def likelihood(reading: Reading) -> float:
        same_pos = sum(votes.get(tag, 0) for tag in inflection.TAGS[reading.pos])
        support = votes.get(reading.tag, 0) + 0.1 * same_pos + UNSEEN_SHARE
        prior = PRIOR_WEIGHT * math.log(options[reading])
        return prior + VOTES_WEIGHT * math.log(support) + BRILL_WEIGHT * (reading.pos == brill)

    return max(options, key=likelihood)
