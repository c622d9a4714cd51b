"""What follows from a user's keys: the features, their weights, and the slot's depth."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lexsubcon.config.ranker import SLOT_DEPTH, RankerFile
from lexsubcon.core.errors import LexSubConError

if TYPE_CHECKING:
    from lexsubcon.config import Config


def features_named(config: Config, named: Mapping[str, Any], has_encoder: bool) -> list[str]:
    """The listed features, and those that a weight, a ranker, adapters or an encoder stand for."""
    served = [*["learned"] * bool(config.ranker), *config.stored_features()]
    added = [*["sentence"] * has_encoder, *(() if "features" in named else served)]
    added += [name for name in named.get("weights", {}) if config.weights[name]]
    return list(dict.fromkeys([*config.features, *added]))


def with_listed_weights(config: Config) -> Config:
    """Naming an outside feature is enough to use it."""
    names = dict.fromkeys([*config.features, *config.outside.features])
    weights = {name: config.weights.get(name, 1.0) for name in names}
    if not any(weights.values()):
        raise LexSubConError("config key 'weights': every weight is 0 for the listed 'features'")
    return config.model_copy(update={"features": list(weights), "weights": weights})


def with_rankers_depth(config: Config, named: Mapping[str, Any]) -> Config:
    """A user's ranker gets the slot scores that it was trained on."""
    if config.ranker is None or "slot_depth" in named:
        return config
    try:
        depth = RankerFile.read(config.ranker_file).settings[SLOT_DEPTH]
    except LexSubConError:  # it may be the very target; if not, what needs it says what is wrong
        return config
    validation = config.validation.model_copy(update={"slot_depth": depth})
    return config.model_copy(update={"validation": validation})
