"""Scores each eligible word of some rows once, and draws their variants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os.path import commonprefix

from lexsubcon.augmentation.closeness import close_ones
from lexsubcon.augmentation.drawing import Outcome, Site, draw_variants
from lexsubcon.augmentation.eligibility import Eligibility, lemmas_in
from lexsubcon.augmentation.passages import Edit, Passage
from lexsubcon.config.sections import Variation
from lexsubcon.core.instances import Span
from lexsubcon.core.queries import Ask, Target
from lexsubcon.lexicon.english import other_language
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.one_pass.model import TARGETS_AT_ONCE
from lexsubcon.substitution.suggestions import Substitute, Suggestion

SUBSTITUTES_PER_WORD = 10
NEARBY_CHARACTERS = 60
SUREST = 0.95  # with longer odds, the other substitutes would hardly ever be drawn
# Why a row has no variants.
BAD_ROW = "a mistake"
NOT_ENGLISH = "a text that is not English"
NO_WORD = "no word that may be replaced"
ALL_SHARED = "only words that its other cells have too"
NO_SUBSTITUTE = "no substitute that is confident and close enough"


class Augmenter:
    def __init__(self, engine: Engine, variation: Variation) -> None:
        self._engine, self._variation = engine, variation
        self._eligibility = Eligibility(engine.finder, variation.protected)

    def draw(self, rows: Sequence[Sequence[Passage]]) -> list[Outcome]:
        passages = [passage for row in rows for passage in row]
        frozen = list(map(self._eligibility.frozen, passages))
        targets = list(map(self._eligibility.targets, passages, frozen))
        others = [lemmas_in(*each.others) for each in passages]
        # What another cell quotes, or shares with the text, stays as it is.
        spans = [
            [(a, b) for a, b in own if not theirs or theirs.isdisjoint(lemmas_in(each.text[a:b]))]
            for each, own, theirs in zip(passages, targets, others, strict=True)
        ]
        # Even an unsure substitute shows that a word is akin to one in the row's other texts.
        floors = [0 if own else self._variation.min_score for own in others]
        found = self._suggest(
            Ask(Target(each.text, *span), SUBSTITUTES_PER_WORD, least=least, excerpt=True)
            for each, own, least in zip(passages, spans, floors, strict=True)
            for span in own
        )
        sites = (
            [
                site
                for span in own
                if (site := self._site(each, fixed, span, _apart(next(found), theirs))).options
            ]
            for each, fixed, own, theirs in zip(passages, frozen, spans, others, strict=True)
        )
        variation = self._variation
        settings = (variation.variants, variation.rate, variation.seed)
        outcomes, eligible, unshared = [], iter(targets), iter(spans)
        for row in rows:
            draws = draw_variants(row, list(islice(sites, len(row))), *settings)
            why = ALL_SHARED if any(list(islice(eligible, len(row)))) else NO_WORD
            why = NO_SUBSTITUTE if any(list(islice(unshared, len(row)))) else why
            if not draws and any(other_language(each.text) for each in row):
                why = NOT_ENGLISH
            outcomes.append(Outcome(draws, "" if draws else why if row else BAD_ROW))
        return outcomes

    def _suggest(self, asks: Iterator[Ask]) -> Iterator[Suggestion]:
        while batch := list(islice(asks, TARGETS_AT_ONCE)):
            yield from self._engine.suggest(batch)

    def _site(self, passage: Passage, frozen: bytearray, span: Span, found: Suggestion) -> Site:
        start, end = span
        site = Site(start, end, [], [])
        nearby = passage.text[max(0, start - NEARBY_CHARACTERS) : end + NEARBY_CHARACTERS].lower()
        usable = [
            each
            for each in found.substitutes
            if not found.target_warning
            and each.confidence >= self._variation.min_score
            and each.word[0].isupper() == found.target[0].isupper()
            and self._eligibility.admits(each.word[:1].lower() + each.word[1:])
            and each.text.endswith(each.word + found.text[found.end :])  # the same possessive
            and not re.search(rf"\b{re.escape(each.word.lower())}\b", nearby)  # `large and large`
            and (passage.tokens is None or each.word.isalpha())
        ]
        for each in close_ones(found, usable, self._engine.wordnet):
            edits = (*_article_edit(found, each, start), Edit(start, end, each.word))
            if all(_is_free(edit, passage, frozen) for edit in edits[:-1]):
                site.options.append(edits)
                sure = min(max(each.confidence, 1 - SUREST), SUREST)
                site.odds.append(sure / (1 - sure))
        return site


def _apart(found: Suggestion, others: set[str]) -> Suggestion:
    """A label may rest on how two texts differ, so one is never drawn to or from another."""
    if not others:
        return found
    shared = [
        [not others.isdisjoint(lemmas_in(word)) for word in each.word.split()]
        for each in found.substitutes
    ]
    kept = [each for each, words in zip(found.substitutes, shared, strict=True) if not any(words)]
    return replace(found, substitutes=[] if any(map(all, shared)) else kept)


def _article_edit(found: Suggestion, substitute: Substitute, start: int) -> Iterator[Edit]:
    """From `a` to `an` or back, where the substitute's text has that. `start` is the target's."""
    grown = len(substitute.text) - len(found.text) - len(substitute.word) + len(found.target)
    if grown:
        before = (text[: found.start + 1] for text in (found.text, substitute.text))
        first = len(commonprefix(list(before))) - 1  # noqa: RUF071
        old, new = (1, 2) if grown > 0 else (2, 1)
        place = start - found.start + first
        yield Edit(place, place + old, substitute.text[first : first + new])


def _is_free(edit: Edit, passage: Passage, frozen: bytearray) -> bool:
    is_token = passage.tokens is None or (edit.start, edit.end) in passage.tokens
    article = passage.text[edit.start : edit.end].lower()
    is_quoted = any(each[-3:].lower().split()[-1:] == [article] for each in passage.others)
    return is_token and not is_quoted and not any(frozen[edit.start : edit.end])
