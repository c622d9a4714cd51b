"""The record in a folder of adapters, and which of their features a config can use."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from lexsubcon.core.errors import DamagedFileError, LexSubConError
from lexsubcon.io import files

RECORD = "record.json"
# The features that have an adapter, and their rules. Each is also the role of its base model.
TRAINED_BY = {"trained_slot": "train_slot_encoder", "trained_proposal": "train_proposer"}
# A config that names another model for one of these roles means it for that feature too.
SAME_KIND = {"trained_slot": "slot_encoder", "trained_proposal": "masked_lm"}


class Blend(BaseModel):
    """`learned` with some of the trained features, and how their sum gives a confidence."""

    weights: dict[str, float]
    intercept: float
    level: float  # for the mean of `learned` over an item's candidates
    slope: float  # for the weighted sum, put back on the scale of `learned`
    held_out: dict[str, float | None] = {}


class AdapterRecord(BaseModel):
    trained_on: dict[str, Any]
    models: dict[str, dict[str, dict[str, str]]]  # by feature, then by role: name and revision
    settings: dict[str, Any]
    held_out: dict[str, Any]  # the number of items, and the figures of `learned` alone
    blends: list[Blend]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(**files.read_json(path))
        except OSError as error:
            problem = f"{path}: {error.strerror}"
        except (DamagedFileError, ValidationError, TypeError, AttributeError):
            problem = f"{path} is not a record of adapters"
        raise LexSubConError(f"config key 'adapters.folder': {problem}")

    def blend(self, features: Collection[str]) -> Blend | None:
        return next((each for each in self.blends if set(each.weights) == set(features)), None)

    def other_models(self, feature: str, name_of: Callable[[str], str]) -> list[str]:
        """Where the models that have its roles now are not those that a feature was trained on."""
        return [
            f"{own['name']}, not {name_of(role)}"
            for role, own in self.models[feature].items()
            if name_of(role).partition("@")[0] != own["name"].partition("@")[0]
        ]

    def revision_warnings(self, models: Mapping[str, Mapping[str, str]]) -> list[str]:
        return [
            f"{feature} was trained on {own['name']} at {own['revision'][:15]}, not at "
            f"{models[role]['revision'][:15]}, so it may rank poorly"
            for feature, roles in self.models.items()
            for role, own in roles.items()
            if feature in models and models[role]["revision"] != own["revision"]
        ]
