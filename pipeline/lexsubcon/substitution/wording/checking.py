"""Words each candidate for its sentence, and corrects its confidence by how well it fits there."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from statistics import median
from typing import Any, NamedTuple

import polars as pl

from lexsubcon.config.adapters import Blend
from lexsubcon.io.tables import rows_by_instance
from lexsubcon.lexicon.expressions import Expressions
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.confidence import log_odds
from lexsubcon.substitution.ranking import KEYS, is_ranked
from lexsubcon.substitution.wording.fitting import Form, Slot
from lexsubcon.substitution.wording.judging import BONUS, Judgement, choose_forms
from lexsubcon.substitution.wording.leeway import leeway
from lexsubcon.substitution.wording.poor_targets import holds_object, why_poor
from lexsubcon.substitution.wording.screening import Screen

CONTENDERS = 10  # the proposals that the language model reads
# An expression is fixed if its rest loses this much after most of the likeliest substitutes.
WITNESSES, BROKEN = 5, 2.0
POOR_TARGETS_MOST = 0.19
SPARE = 4  # more proposals than are wanted, as two may turn into the same word

WORDING = {"candidate": pl.String(), "word": pl.String()}
WORDING_FIGURES = dict.fromkeys(("shift", "confidence"), pl.Float64())
SCHEMA = pl.Schema(
    {
        "instance": pl.String(),
        "warning": pl.String(),
        "spread": pl.Float64(),  # what one unit of a standardised score is in log-odds
        "wordings": pl.List(pl.Struct({**WORDING, **WORDING_FIGURES})),  # none for a screened word
    }
)


class Need(NamedTuple):
    """Words that a caller will not get are not checked. That changes nothing for the others."""

    top: int | None = None  # how many are taken, in the order of their confidence
    least: float = 0  # the lowest confidence that is taken


class Checker:
    def __init__(self, toolkit: Toolkit, screen: Screen, expressions: Expressions) -> None:
        self._toolkit, self._screen, self._expressions = toolkit, screen, expressions

    def check(
        self,
        slots: Sequence[Slot],
        candidates: pl.DataFrame,
        features: Mapping[str, pl.DataFrame],
        blend: Blend | None,
        needs: Sequence[Need] = (),
    ) -> pl.DataFrame:
        """A row for each slot. Without the feature `learned`, only the forms are chosen."""
        table = candidates.select(*KEYS, ranked=is_ranked(candidates))
        if (odds := log_odds(candidates, features, blend)) is not None:
            room = leeway(candidates, features.get("validation"))
            table = table.with_columns(*odds["odds", "spread"], leeway=room)
        rows = rows_by_instance(table)

        def row(asked: tuple[Slot, Need | None]) -> dict[str, Any]:
            slot, need = asked
            own = rows.get(slot.instance.id, [])
            if odds is None:
                return {"instance": slot.instance.id, **self._only_worded(slot, own)}
            return {"instance": slot.instance.id, **self._rated(slot, own, need or Need())}

        return pl.DataFrame(self._toolkit.map(row, zip_longest(slots, needs)), schema=SCHEMA)

    def _only_worded(self, slot: Slot, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        forms = dict(self._forms(slot, [row["candidate"] for row in rows if row["ranked"]]))
        unsure = {lemma: own for lemma, own in forms.items() if len(own) > 1}
        judged = choose_forms(slot, unsure, self._toolkit)
        wordings = [{"candidate": c, "word": judged.get(c, f[0]).word} for c, f in forms.items()]
        return {"warning": why_poor(slot.instance, self._toolkit.wordnet), "wordings": wordings}

    def _rated(self, slot: Slot, rows: Sequence[Mapping[str, Any]], need: Need) -> dict[str, Any]:
        unchecked = {row["candidate"]: row["odds"] for row in rows}
        odds = {row["candidate"]: row["odds"] + row["leeway"] for row in rows if row["ranked"]}
        lemmas = sorted(odds, key=lambda lemma: -odds[lemma])
        hopeful = [each for each in lemmas if _chance(odds[each] + BONUS) >= need.least]
        # Past the contenders, a word's confidence depends on theirs. So does a fixed expression.
        if len(hopeful) < min(CONTENDERS, len(lemmas)) and not self._expressions.around(
            slot.instance
        ):
            lemmas = hopeful
        forms = dict(self._forms(slot, lemmas, need.top and max(CONTENDERS, need.top) + SPARE))
        judged = self._judge(slot, forms)
        worst = min((each.shift for each in judged.values()), default=0)  # keeps the rest behind
        corrected = {c: odds[c] + (judged[c].shift if c in judged else worst) for c in forms}
        warning = why_poor(slot.instance, self._toolkit.wordnet) or self._why_fixed(slot, judged)
        wordings = []
        for lemma, value in corrected.items():
            confidence = (POOR_TARGETS_MOST if warning else 1) * _chance(value)
            value = math.log(confidence / (1 - confidence))
            word = judged.get(lemma, forms[lemma][0]).word
            figures = {"shift": value - unchecked[lemma], "confidence": confidence}
            wordings.append({"candidate": lemma, "word": word, **figures})
        spread = rows[0]["spread"] if rows else 1
        return {"warning": warning, "spread": spread, "wordings": wordings}

    def _forms(
        self, slot: Slot, lemmas: Sequence[str], enough: int | None = None
    ) -> Iterator[tuple[str, list[Form]]]:
        """Of all given lemmas, or of the proposals that pass the screen and are no repeats."""
        instance, wordnet, seen = slot.instance, self._toolkit.wordnet, set[Form]()
        if instance.given:
            yield from ((lemma, slot.forms(lemma, wordnet)) for lemma in lemmas)
        elif not holds_object(instance, wordnet):
            for lemma in lemmas:
                if enough and len(seen) >= enough and not _starts_with_be(lemma):
                    continue
                forms = slot.forms(lemma, wordnet)
                if forms[0] not in seen and self._screen.passes(lemma, instance, forms[0].word):
                    seen.add(forms[0])
                    yield lemma, forms

    def _judge(self, slot: Slot, forms: Mapping[str, list[Form]]) -> dict[str, Judgement]:
        """`forms` has the likeliest lemma first. All given ones are judged."""
        if slot.instance.given:
            return choose_forms(slot, forms, self._toolkit)
        read = [c for place, c in enumerate(forms) if place < CONTENDERS or _starts_with_be(c)]
        offered = {lemma: forms[lemma] + self._with_preposition(slot, lemma) for lemma in read}
        return choose_forms(slot, offered, self._toolkit)

    def _with_preposition(self, slot: Slot, lemma: str) -> list[Form]:
        """`talk about` for `discuss`."""
        phrases = self._expressions.completions(lemma, slot.instance)
        return [form for phrase in phrases for form in slot.forms(phrase, self._toolkit.wordnet)]

    def _why_fixed(self, slot: Slot, judged: Mapping[str, Judgement]) -> str | None:
        """A dictionary lists `walk away` beside `look forward`, but only one of them is fixed."""
        losses = [each.sequel for each in judged.values()][:WITNESSES]
        if slot.instance.given or not losses or min(losses[0], median(losses)) < BROKEN:
            return None  # given words are no witnesses, as each must score alike in any company
        expression = self._expressions.around(slot.instance)
        return expression and f"it is part of the expression '{expression}'"


def _starts_with_be(lemma: str) -> bool:
    """It is read wherever it ranks, as only the language model can choose `was` or `were`."""
    return lemma.split()[0] == "be"


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
