"""Works out a target's lemma, part of speech and form.

The masked LM says which words could stand in its place, and their dictionary readings vote.
Brill's tagger and each reading's frequency weigh in too.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from inspect import getfile

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Target
from lexsubcon.core.vectors import Floats, highest
from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.io.prepared import checksum, code_version
from lexsubcon.lexicon import dictionary, inflection
from lexsubcon.lexicon.brill import brill_pos
from lexsubcon.lexicon.readings import (
    Reading,
    candidate_lemma,
    known_readings,
    readings,
    readings_of_lemma,
)
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.models.hub import model_identity
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.poor_targets import DETERMINER

WINDOW = 4  # words; twice as many tag no better
VOTERS = 40
TEMPERATURE = 2.0
# Set on 2,500 items of CoInCo dev.
PRIOR_WEIGHT, VOTES_WEIGHT, BRILL_WEIGHT = 0.5, 0.7, 1.5
CLEAR_LEAD = 2.5  # on 1,500 of its items, the votes overturned no reading that led by this
UNSEEN_SHARE = 0.01
FAR_LIKELIER = math.log(100)
DOUBT = 2  # in SemCor counts; WordNet lists even `it` and `in` as nouns, but with none
COPULA = re.compile(r"\b(?:is|are|was|were|be|been) \Z")
FINITE = ("VB", "VBD", "VBZ")


class Tagger:
    def __init__(self, toolkit: Toolkit) -> None:
        self._wordnet = toolkit.wordnet
        self._lm = toolkit.fast_model("masked_lm", ProposalLM)
        self._words = list(self._lm.vocabulary)
        self._tokens = np.array(list(self._lm.vocabulary.values()))
        code = code_version(getfile(known_readings), getfile(inflection), getfile(dictionary))
        sources = checksum(toolkit.files["wordnet"]), model_identity(toolkit.folders["masked_lm"])
        self._tag_shares = Lookup("tag_shares", [sources, code], self._all_tag_shares)

    def tag(self, targets: Mapping[str, Target]) -> list[Slot]:
        """A slot for each target, whose key becomes the instance's id."""
        blanks = [Instance(key, t.text, t.start, t.end, "", "", "") for key, t in targets.items()]
        options = {key: self._options(target) for key, target in targets.items()}
        fits = {each.id: _fits_without_votes(each, options[each.id]) for each in blanks}
        unsure = [blank for blank in blanks if _is_open(blank, fits[blank.id])]
        predictions = dict(zip((each.id for each in unsure), self._predict(unsure), strict=True))
        return [
            self._slot(blank, targets[blank.id], fits[blank.id], predictions.get(blank.id))
            for blank in blanks
        ]

    def _options(self, target: Target) -> dict[Reading, float]:
        word = " ".join(target.text[target.start : target.end].lower().split())
        options = readings(word, self._wordnet, target.pos)
        if target.lemma:
            own = {each: count for each, count in options.items() if each.lemma == target.lemma}
            options = own or readings_of_lemma(word, target.lemma, target.pos)
        options = {each: n for each, n in options.items() if each.tag == target.tag} or options
        before = (target.text, max(0, target.start - 10), target.start)
        if DETERMINER.search(*before) or COPULA.search(*before):
            # No count may outweigh this: `saw` is nearly always a verb, but not in `a saw`.
            return {each: n for each, n in options.items() if each.tag not in FINITE} or options
        return options

    def _predict(self, instances: Sequence[Instance]) -> list[Floats]:
        groups = [[self._lm.masked(instance.window(WINDOW))] for instance in instances]
        return [rows[0] for rows in self._lm.predict(groups)]

    def _slot(
        self,
        blank: Instance,
        target: Target,
        options: Mapping[Reading, float],
        prediction: Floats | None,
    ) -> Slot:
        reading = max(options, key=options.__getitem__)
        if prediction is not None:
            votes = self._votes(prediction, blank.target.lower())
            reading = _choose(options, votes)
            plural = Reading(blank.target.lower(), "n", "NNS")
            if plural in options and self._has_own_meaning(plural, reading, prediction):
                reading = plural
        typed = {
            candidate_lemma(word.lower(), reading.pos, reading.tag, self._wordnet): word
            for word in target.candidates
        }
        instance = replace(blank, **reading._asdict(), given=tuple(typed))
        british = is_british(target.text) if target.british is None else target.british
        return Slot(instance, _other_tags(reading, options, blank.target.lower()), typed, british)

    def _has_own_meaning(self, plural: Reading, chosen: Reading, prediction: Floats) -> bool:
        """`glasses` is a word of its own where `spectacles` is likelier than any kind of glass.

        Both may be unlikely, so it also must not be a place where `bottles` is far likelier.
        """
        wordnet, tokens = self._wordnet, self._lm.vocabulary

        def support(lemma: str, *relations: Callable[[str, str], list[str]]) -> float:
            kin = {word for related in relations for word in related(lemma, "n")}
            forms = {inflection.inflect(each, "NNS") for each in kin} - {plural.lemma}
            return max((prediction[tokens[each]] for each in forms if each in tokens), default=-99)

        def lead(*relations: Callable[[str, str], list[str]]) -> float:
            return support(plural.lemma, *relations) - support(chosen.lemma, *relations)

        is_used = any(sense.count(plural.lemma) for sense in wordnet.senses(plural.lemma, "n"))
        return (
            chosen.tag == "NNS"
            and is_used
            and lead(wordnet.synonyms, wordnet.hyponyms) > 0
            and lead(wordnet.sisters) > -FAR_LIKELIER
        )

    def _votes(self, prediction: Floats, own_word: str) -> dict[str, float]:
        """Each tag's share of the likeliest words."""
        scores = prediction[self._tokens]
        votes: dict[str, float] = defaultdict(float)
        for row in highest(scores, np.isfinite(scores), VOTERS):
            if self._words[row] != own_word:
                for tag, share in self._tag_shares.get(self._words[row]).items():
                    votes[tag] += share * float(np.exp(scores[row] / TEMPERATURE))
        total = sum(votes.values()) or 1
        return {tag: vote / total for tag, vote in votes.items()}

    def _all_tag_shares(self) -> Entries:
        for word in self._words:
            found = known_readings(word, self._wordnet)
            shares: dict[str, float] = defaultdict(float)
            for reading, count in found.items():
                shares[reading.tag] += count / (sum(found.values()) + DOUBT)
            yield word, shares


def _other_tags(chosen: Reading, options: Mapping[Reading, float], word: str) -> tuple[str, ...]:
    """Nearly any noun can be listed as its own plural, but few have no other."""
    others = (each.tag for each in options if each[:2] == chosen[:2] and each != chosen)
    return tuple(tag for tag in others if inflection.inflect(chosen.lemma, tag) == word)


def _fits_without_votes(blank: Instance, counts: Mapping[Reading, float]) -> dict[Reading, float]:
    brill = brill_pos(blank.window(WINDOW)) if len(counts) > 1 else None
    return {
        reading: PRIOR_WEIGHT * math.log(count) + BRILL_WEIGHT * (reading.pos == brill)
        for reading, count in counts.items()
    }


def _is_open(blank: Instance, fits: Mapping[Reading, float]) -> bool:
    """Whether the masked LM must be asked. It alone tells `glasses` from kinds of glass."""
    best, *others = sorted(fits.values(), reverse=True)
    may_be_plural = Reading(blank.target.lower(), "n", "NNS") in fits
    return any(may_be_plural or best - each < CLEAR_LEAD for each in others)


def _choose(fits: Mapping[Reading, float], votes: Mapping[str, float]) -> Reading:
    def likelihood(reading: Reading) -> float:
        same_pos = sum(votes.get(tag, 0) for tag in inflection.TAGS[reading.pos])
        support = votes.get(reading.tag, 0) + 0.1 * same_pos + UNSEEN_SHARE
        return fits[reading] + VOTES_WEIGHT * math.log(support)

    return max(fits, key=likelihood)
