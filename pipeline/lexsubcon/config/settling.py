"""What follows from a user's keys: the adapters' bases, the slot's depth, and the weights."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from lexsubcon.config.adapters import SAME_KIND, AdapterRecord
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


def with_usable_features(
    config: Config, named: Mapping[str, Any], warn: Callable[[str], object]
) -> Config:
    """`named` has the weights that the user gave."""
    weights = _listed_weights(config, named)
    for name, why in _left_out(config).items():
        del weights[name]
        warn(f"the feature {name} is left out, as its adapter is for {why}")
    if not any(weights.values()):
        raise LexSubConError("config key 'weights': every weight is 0 for the listed 'features'")
    config = config.model_copy(update={"features": list(weights), "weights": weights})
    if "trained_proposal" in config.trained():
        return config
    return config.model_copy(
        update={"adapters": config.adapters.model_copy(update={"proposals": 0})}
    )


def with_named_bases(config: Config, usual: Mapping[str, Any], named: Mapping[str, Any]) -> Config:
    bases = {
        feature: named[role]
        for feature, role in SAME_KIND.items()
        if feature not in named and named.get(role, usual[role]).partition("@")[0] != usual[role]
    }
    return config.model_copy(update={"models": config.models.model_copy(update=bases)})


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


def _listed_weights(config: Config, named: Mapping[str, Any]) -> dict[str, float]:
    # Naming an outside feature is enough to use it.
    outside = dict.fromkeys(config.outside.features, 1.0)
    weights = {name: config.weights.get(name, 0.0) for name in config.features} | outside
    weights |= {name: config.weights[name] for name in named if name in weights}
    # A config that turns from `learned` to other features doesn't want its companions either.
    unnamed = [name for name in config.trained() if name not in named]
    others = [weight for name, weight in weights.items() if name not in config.trained()]
    if weights.get("learned") == 0 and any(others):
        weights |= dict.fromkeys(unnamed, 0.0)
    return weights


def _left_out(config: Config) -> dict[str, str]:
    """The listed features whose adapters are for other models."""
    if not config.trained():
        return {}
    path = config.adapter_files()["record"]
    record, name_of = AdapterRecord.read(path), config.models.model_dump().__getitem__
    found = {name: record.other_models(name, name_of) for name in config.trained()}
    return {name: "; ".join(others) for name, others in found.items() if others}
