"""What the scorer would give each candidate, so that the page only has to add up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from lexsubcon.benchmark.evaluation.reference import LemmaReference, SwordsReference, lemmatiser
from lexsubcon.metrics import semeval, swords

Totals = dict[str, dict[str, Any]]  # by instance: the denominators that it adds to
Marks = dict[str, list[float]]  # by name: a value for each candidate, in order


def judge(
    candidates: Mapping[str, Sequence[str]], reference: LemmaReference
) -> tuple[Totals, Marks]:
    if isinstance(reference, SwordsReference):
        return _by_swords(candidates, reference)
    items = semeval.scored_items(reference.gold)
    totals: Totals = {}
    marks: Marks = defaultdict(list)
    for name, words in candidates.items():
        item = items.get(name, semeval.ScoredItem({}, None))
        gold = dict(reference.gold.get(name, ()))
        if name in reference.gold:
            totals[name] = {"golds": len(gold), "scored": name in items, "hasMode": bool(item.mode)}
        spellings = list(map(semeval.normalise, words))
        marks["credit"] += [item.credit([word]) or 0 for word in spellings]
        marks["mode"] += [int(word == item.mode) for word in spellings]
        marks["right"] += [int(word in gold) for word in words]
    return totals, marks


def _by_swords(
    candidates: Mapping[str, Sequence[str]], reference: SwordsReference
) -> tuple[Totals, Marks]:
    """Candidates with one `lemma` number are one answer, and the target's own lemma is 0."""
    lemmatise = lemmatiser()
    totals: Totals = {}
    marks: Marks = defaultdict(list)
    for name, words in candidates.items():
        target = reference.targets[name]
        shares = swords.rated_shares(target, lemmatise)
        own, *lemmas = (swords.scored_lemma(w, target, lemmatise) for w in (target.word, *words))
        numbers = {own: 0}
        marks["lemma"] += [numbers.setdefault(lemma, len(numbers)) for lemma in lemmas]
        marks["rated"] += [int(lemma in shares) for lemma in lemmas]
        for level, threshold in swords.THRESHOLDS.items():
            gold = {lemma for lemma, share in shares.items() if share >= threshold}
            marks[level] += [int(lemma in gold) for lemma in lemmas]
            if shares:
                totals.setdefault(name, {})[level] = min(swords.DEPTH, len(gold))
    return totals, marks | {"right": marks["c"]}
