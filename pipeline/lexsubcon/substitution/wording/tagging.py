"""A target's lemma and form, read off the substitutes that the model gives for it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Target
from lexsubcon.lexicon.readings import Reading, candidate_lemma, readings, readings_of_lemma
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.one_pass.corpus import plain
from lexsubcon.substitution.one_pass.forms import tag_bit
from lexsubcon.substitution.one_pass.prediction import Prediction
from lexsubcon.substitution.wording.fitting import Slot

VOTERS = 20
UNSEEN_SHARE, PRIOR_WEIGHT = 0.02, 0.15


def with_implied_pos(target: Target, wordnet: WordNet) -> Target:
    """A given lemma may settle it, as `see` does for `saw`."""
    if target.pos or not target.lemma:
        return target
    options = _readings(plain(target.text[target.start : target.end]), wordnet, None)
    parts = {each.pos for each in options if each.lemma == target.lemma}
    return replace(target, pos=parts.pop()) if len(parts) == 1 else target


def tag(name: str, target: Target, prediction: Prediction, wordnet: WordNet) -> Slot:
    """`name` becomes the instance's id."""
    word = plain(target.text[target.start : target.end])
    options = _readings(word, wordnet, prediction.pos)
    if target.lemma:
        own = {each: count for each, count in options.items() if each.lemma == target.lemma}
        options = own or readings_of_lemma(word, target.lemma, prediction.pos)
    options = {each: n for each, n in options.items() if each.tag == target.tag} or options
    reading = _likeliest(options, prediction) if len(options) > 1 else next(iter(options))
    typed = {
        candidate_lemma(word.lower(), reading.pos, reading.tag, wordnet): word
        for word in target.candidates
    }
    instance = Instance(name, target.text, target.start, target.end, *reading, tuple(typed))
    return Slot(instance, typed, is_british(target.text), is_form_given=target.tag == reading.tag)


_readings = lru_cache(maxsize=10_000)(readings)


def _likeliest(options: Mapping[Reading, float], prediction: Prediction) -> Reading:
    """The substitutes share its form, and are linked to its lemma."""
    table, part = prediction.table, prediction.clues.part
    rows = list(islice(prediction.ranked(), VOTERS))
    shares = np.exp([prediction.score_at(row) for row in rows])
    shares /= shares.sum()
    tags = np.bitwise_or.reduce(table.forms.tags[rows, part], 1)

    def likelihood(reading: Reading) -> float:
        support = shares @ (tags & tag_bit(reading.tag) > 0) + UNSEEN_SHARE
        if any(each.lemma != reading.lemma for each in options):
            support *= shares @ table.are_linked(reading.lemma, part, rows) + UNSEEN_SHARE
        return float(support * options[reading] ** PRIOR_WEIGHT)

    return max(options, key=likelihood)
