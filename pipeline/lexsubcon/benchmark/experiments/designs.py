"""The systems that each of the paper's tables compares, as variations on the user's config."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from lexsubcon.config import Config
from lexsubcon.config.sections import Strategy

FULL = "all features"
BASELINE = "Zhou et al."
LEARNED_NOTE = (
    "learned already contains other features: it reads validation's slot scores, the masked LM's "
    "proposal scores and WordNet's senses. Leaving one of those out does not take it from learned, "
    "and every row ranks the same candidates."
)


@dataclass(frozen=True)
class Design:
    systems: dict[str, Config]  # differences are from the first
    notes: list[str] = field(default_factory=list)
    averaged: list[str] = field(default_factory=list)  # systems whose mean is shown, as FULL

    def with_baseline(self, config: Config) -> "Design":
        added = {BASELINE: baseline(config)} if config.experiments.baseline else {}
        return Design(self.systems | added, self.notes, self.averaged)


def seeds(config: Config) -> Design:
    weights = {name: each for name, each in config.weights.items() if each or name != "sentence"}
    numbers = range(config.seed, config.seed + config.experiments.seeds)
    systems = {f"seed {seed}": config.varied(weights, seed=seed % 2**32) for seed in numbers}
    note = f"The row '{FULL}' is the mean of the seeds, with their sample standard deviation."
    if "sentence" not in weights:
        note += " The seed reaches only the sentence feature, which has no weight here."
    return Design(systems, [note], list(systems))


def ablation(config: Config) -> Design:
    """Only the weights vary, so every system reads the same cached tables."""
    weights = config.weights

    def system(own: Mapping[str, float]) -> Config:
        return config.varied(dict.fromkeys(weights, 0.0) | dict(own))

    systems, notes = {FULL: system(weights)}, []
    for name in weights if len(weights) > 1 else ():
        others = {other: weight for other, weight in weights.items() if other != name}
        if not _weighted(others):
            notes.append(f"Without {name} no feature has a weight, so the others get 1 each.")
        systems[f"without {name}"] = system(_weighted(others) or dict.fromkeys(others, 1))
    systems |= {f"{name} alone": system({name: w or 1}) for name, w in weights.items()}
    if unweighted := [name for name, weight in weights.items() if not weight]:
        notes.append(f"Leaving out a feature of weight 0 changes nothing: {', '.join(unweighted)}.")
    if "one_pass" in weights and len(weights) > 1:
        notes.append("Every row ranks the same candidates, which include one_pass's own.")
    return Design(systems, notes + [LEARNED_NOTE] * ("learned" in weights))


def strategies(config: Config) -> Design:
    systems = {
        name: _paper_method(config, {"proposal": 1}, "probability", strategy=name, relatives=True)
        for name in get_args(Strategy)
    }
    return Design(systems, ["Each strategy fills up its own candidates, and ranks them alone."])


def baseline(config: Config) -> Config:
    """Zhou et al. 2019, with the values that public reimplementations use."""
    weights = {"proposal": 0.01, "validation": 1}
    return _paper_method(config, weights, "log", strategy="dropout", relatives=False)


def _paper_method(config: Config, weights: Mapping[str, float], scale: str, **pool: Any) -> Config:
    """The user's models and window, without what the default or an outside table adds."""
    proposals = max(config.pool.proposals, config.candidates.count)
    return config.varied(
        weights,
        standardise=False,
        pool={"mode": "mixup", "proposals": proposals, **pool},
        proposal={"scale": scale},
        validation={"mode": "exact", "skip_layers": 0, "target_weight": None},
        outside={"candidates": None},
    )


def _weighted(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: weight for name, weight in weights.items() if weight}
