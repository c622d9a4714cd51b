"""The model's answer for one target: how likely each word is, and how surely it can be used."""

import math
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np

from lexsubcon.core.vectors import Floats, log_sum_exp
from lexsubcon.substitution.one_pass import head
from lexsubcon.substitution.one_pass.corpus import plain
from lexsubcon.substitution.one_pass.forms import MOST_PIECES, PARTS, Forms
from lexsubcon.substitution.one_pass.table import Clues, Table

FIRST_RANKED, MOST_RANKED = 144, 4096
LOWEST_EXPONENT = -80  # below it, single precision underflows, which is many times slower


class Scorer:
    """What the predictions of one model share."""

    def __init__(self, table: Table, weights: head.Weights, calibration: Floats | None) -> None:
        self.table, self.weights, self.calibration = table, weights, calibration
        self._spelling = self._spelling_of(table.forms)

    def spelt(self, pieces: Floats, forms: Forms | None = None) -> Floats:
        """The part of a score that the log-probabilities of the pieces give."""
        places, shares, offsets = self._spelling if forms is None else self._spelling_of(forms)
        scores: Floats = np.einsum("pf,pf->f", pieces.take(places, mode="wrap"), shares) + offsets
        return scores

    def _spelling_of(self, forms: Forms) -> tuple[Any, Floats, Floats]:
        is_piece = np.arange(MOST_PIECES)[:, None] <= forms.kind % MOST_PIECES
        shares, offsets = head.spelling_weights(self.weights, forms.kind, forms.zipf, is_piece)
        return forms.pieces.astype(np.intp), np.ascontiguousarray(shares), offsets


class Prediction:
    def __init__(
        self, scorer: Scorer, clues: Clues, wish: head.Wish, pieces: Floats, products: Floats
    ) -> None:
        self._scorer, self.clues, self._wish, self._pieces = scorer, clues, wish, pieces
        self.table, self.pos = scorer.table, PARTS[clues.part]
        spelt = scorer.spelt(pieces)
        logits = spelt + products
        logits[clues.rows] += clues.row_strengths @ wish.links
        self._own = dict(zip(clues.own_rows.tolist(), logits[clues.own_rows].tolist(), strict=True))
        logits[clues.own_rows] = head.RULED_OUT
        self._ranked = _best(logits, FIRST_RANKED)
        best, top = self._ranked[: head.SHORTLIST], logits[self._ranked[0]]
        shares = np.exp(np.maximum(logits - top, LOWEST_EXPONENT))
        shares[best] = 0
        rest = np.logaddexp(top + math.log(shares.sum()), wish.none)
        self._first_total = np.logaddexp(rest, log_sum_exp(logits[best]))
        self._least_looked_at = logits[best[-1]]
        table = self.table
        vectors, entries = table.vectors[best].floats(), table.forms.entries[best]
        logits[best] += self._second_look(logits[best], spelt[best], vectors, entries)
        self._total = float(np.logaddexp(rest, log_sum_exp(logits[best])))
        self._logits = logits
        # A word that the second look has lowered may now be behind some that were not ranked.
        order = np.argsort(-logits[self._ranked], kind="stable")[: FIRST_RANKED - head.SHORTLIST]
        self._ranked = self._ranked[order]
        self._first: dict[str, dict[str, tuple[str, float]]] = {}
        self.best = self.score_at(self._ranked[0])
        self.none = float(wish.none) - self._total

    def ranked(self) -> Iterator[int]:
        """The table's rows, the likeliest first, without the target's own forms."""
        first = self._ranked.tolist()
        yield from first
        more = _best(self._logits, MOST_RANKED).tolist()
        yield from (row for row in more if row not in first)

    def score_at(self, row: int) -> float:
        """A log-probability. The target's own forms have no share, but get the score they would."""
        return min(0.0, self._own.get(row, float(self._logits[row])) - self._total)

    def score(self, word: str) -> float:
        """The same for any string, which is scored as if the table had it."""
        if (row := self.table.row(word)) is not None:
            return self.score_at(row)
        known = self.table.word(word)
        spelt, entries = self._scorer.spelt(self._pieces, known.forms), known.forms.entries
        vectors = known.vector.floats()
        logit = spelt + vectors @ self._wish.vector
        logit += self.clues.strengths_for(entries) @ self._wish.links
        if logit[0] >= self._least_looked_at:
            logit += self._second_look(logit, spelt, vectors, entries)
        return min(0.0, float(logit[0]) - self._total)

    def proposals(self, tag: str, count: int) -> dict[str, float]:
        """The likeliest lemmas with their scores, the best first. `tag` is the target's."""
        found = self._first_forms(tag)
        if len(found) < count:
            found = self._forms_among(np.fromiter(self.ranked(), np.intp), tag)
        return {lemma: score for lemma, (_, score) in islice(found.items(), count)}

    def best_form(self, lemma: str, tag: str) -> tuple[str, float]:
        """The form of a lemma that fits best, and its score."""
        return self._first_forms(tag).get(lemma) or self.chosen_form(lemma, tag)

    def chosen_form(
        self, lemma: str, tag: str, typed: str | None = None, only_that_tag: bool = False
    ) -> tuple[str, float]:
        """The same, but it also tries forms that the table lacks, and a phrase as `typed`."""
        forms = self.table.forms_of(lemma, tag, only_that_tag)
        if typed and " " in typed and not only_that_tag:
            forms = [*forms, plain(typed)]
        allowed = [form for form in forms if self.table.row(form) not in self._own] or forms
        return max(((form, self.score(form)) for form in allowed), key=itemgetter(1))

    def _first_forms(self, tag: str) -> dict[str, tuple[str, float]]:
        if tag not in self._first:
            self._first[tag] = self._forms_among(self._ranked, tag)
        return self._first[tag]

    def _forms_among(self, rows: Any, tag: str) -> dict[str, tuple[str, float]]:
        names, found = self.table.names, dict[str, tuple[str, float]]()
        scores = np.minimum(self._logits[rows].astype(np.float64) - self._total, 0).tolist()
        for lemma, row, score in zip(self.table.lemmas(rows, tag), rows, scores, strict=True):
            found.setdefault(lemma, (names[row], score))
        return found

    def evidence(self, score: float) -> list[float]:
        """What the calibration reads for a word with this score."""
        has_any = math.log(max(-math.expm1(self.none), 1e-6))
        return [1, score, float(self._wish.leniency), self.best, has_any]

    def confidence(self, score: float) -> float:
        """The chance that a word with this score can be used as it stands."""
        assert self._scorer.calibration is not None, "the adapter is not calibrated yet"
        odds = sum(map(float.__mul__, self._scorer.calibration.tolist(), self.evidence(score)))
        return 1 / (1 + math.exp(min(-odds, -LOWEST_EXPONENT)))

    def _second_look(self, logits: Floats, spelt: Floats, vectors: Floats, entries: Any) -> Any:
        first, links = logits - self._first_total, self.clues.strengths_for(entries)
        given = (self._wish.hidden, self.clues.vector, first, spelt, vectors, links)
        return head.second_look(self._scorer.weights, *given)


def _best(logits: Floats, count: int) -> Any:
    count = min(count, len(logits))
    rows = np.flatnonzero(logits >= max(np.partition(logits, -count)[-count], head.RULED_OUT + 1))
    return rows[np.argsort(-logits[rows], kind="stable")]
