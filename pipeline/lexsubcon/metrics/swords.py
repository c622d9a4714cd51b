"""F@10 as the SWORDS scorer computes it (Lee et al. 2021)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from lexsubcon.lexicon import inflection
from lexsubcon.metrics.semeval import Answers
from lexsubcon.metrics.tally import Tally

DEPTH = 10
# The least share of TRUE labels that makes a substitute acceptable, or conceivable.
THRESHOLDS = {"a": 0.5001, "c": 0.1}
Lemmatise = Callable[[str, str], str]


@dataclass(frozen=True)
class Target:
    text: str
    start: int
    word: str
    pos: str
    labels: dict[str, list[str]]  # for each rated substitute: TRUE, FALSE or UNSURE, per annotator
    coinco_ids: list[str]

    @property
    def lemma(self) -> str:
        """The task gives a system no lemma, so the one that the file has from CoInCo is unread."""
        return (*inflection.lemmas(self.word.lower(), self.pos), self.word.lower())[0]


def f_at_10(
    targets: Mapping[str, Target], answers: Answers, lemmatise: Lemmatise
) -> dict[str, Tally]:
    """With hits summed over all targets, F is twice the hits over the answers plus the gold."""
    tallies: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for identifier, target in targets.items():
        shares = rated_shares(target, lemmatise)
        strict = distinct_answers(target, answers.get(identifier, ()), lemmatise)
        lenient = [lemma for lemma in strict if lemma in shares]
        for mode, given in (("lenient", lenient[:DEPTH]), ("strict", strict[:DEPTH])):
            for level, threshold in THRESHOLDS.items():
                gold = {lemma for lemma, share in shares.items() if share >= threshold}
                tally = tallies[f"{mode}_{level}_f_at_10"]
                if shares:
                    hits = len(gold.intersection(given))
                    tally[identifier] = (2 * hits, len(given) + min(DEPTH, len(gold)))
    return dict(tallies)


def distinct_answers(target: Target, words: Iterable[str], lemmatise: Lemmatise) -> list[str]:
    """The words' lemmas, each once and in order, without the target's own."""
    own = scored_lemma(target.word, target, lemmatise)
    lemmas = dict.fromkeys(scored_lemma(word, target, lemmatise) for word in words)
    return [lemma for lemma in lemmas if lemma != own]


def rated_shares(target: Target, lemmatise: Lemmatise) -> dict[str, float]:
    """Each rated lemma's share of TRUE, with the labels of its forms pooled."""
    pooled: dict[str, list[bool]] = defaultdict(list)
    for word, labels in target.labels.items():
        votes = [label == "TRUE" for label in labels if label != "UNSURE"]
        pooled[scored_lemma(word, target, lemmatise)] += votes
    pooled.pop(scored_lemma(target.word, target, lemmatise), None)
    return {lemma: sum(votes) / len(votes) for lemma, votes in pooled.items() if votes}


def scored_lemma(word: str, target: Target, lemmatise: Lemmatise) -> str:
    # In this order, as the scorer has it: a word with a capital keeps its ending.
    return lemmatise(word, target.pos).lower().strip()
