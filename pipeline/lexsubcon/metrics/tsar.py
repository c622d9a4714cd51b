"""The metrics of TSAR-2022, a shared task in lexical simplification (Saggion et al. 2022)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lexsubcon.metrics.semeval import Answers
from lexsubcon.metrics.tally import Tally, mean_of

DEPTHS, TOP_GOLD_DEPTHS = (3, 5, 10), (1, 2, 3)


@dataclass(frozen=True)
class Item:
    sentence: str
    word: str
    votes: Counter[str]


def simplification(items: Mapping[str, Item], answers: Answers) -> dict[str, Tally]:
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for identifier, item in items.items():
        for name, value in _of_one(item, answers.get(identifier, ())).items():
            values[name][identifier] = value
    return {name: mean_of(each) for name, each in values.items()}


def _of_one(item: Item, given: Sequence[str]) -> dict[str, float]:
    """Words are compared as written. The target itself counts on neither side."""
    words = [word for word in dict.fromkeys(given) if word != item.word]
    gold = {word: count for word, count in item.votes.items() if word != item.word}
    favourites = {word for word, count in gold.items() if count == max(gold.values())}
    hits = [word in gold for word in words]
    precisions = [hit * sum(hits[:place]) / place for place, hit in enumerate(hits[:10], start=1)]
    return {
        "acc_at_1": float(any(hits[:1])),
        **{f"map_at_{k}": sum(precisions[:k]) / k for k in DEPTHS},
        **{f"potential_at_{k}": float(any(hits[:k])) for k in DEPTHS},
        **{f"top_gold_at_{k}": float(bool(favourites & set(words[:k]))) for k in TOP_GOLD_DEPTHS},
    }
