"""The record in a folder of adapters."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from lexsubcon.core.errors import DamagedFileError, LexSubConError
from lexsubcon.io import files

RECORD = "record.json"
# The features that have an adapter. Each is also the role of its base model.
ONE_PASS = "one_pass"
TRAINED_PAIR = ("trained_slot", "trained_proposal")  # they share a folder, and are only scored


class AdapterRecord(BaseModel):
    trained_on: dict[str, Any]
    models: dict[str, dict[str, dict[str, str]]]  # by feature, then by role: name and revision
    settings: dict[str, Any]
    held_out: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(**files.read_json(path))
        except OSError as error:
            problem = f"{path}: {error.strerror}"
        except (DamagedFileError, ValidationError, TypeError, AttributeError):
            problem = f"{path} is not a record of adapters"
        raise LexSubConError(f"config key 'adapters.folder': {problem}")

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
