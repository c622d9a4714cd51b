"""A ranker's file: both models as LightGBM text, and what they were trained on and with."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from lexsubcon.core.errors import DamagedFileError, LexSubConError
from lexsubcon.io import files

SLOT_DEPTH = "validation.slot_depth"


@dataclass(frozen=True)
class RankerFile:
    trained_on: dict[str, Any]
    models: dict[str, dict[str, str]]  # by role: name and revision
    settings: dict[str, Any]  # by config key
    cross_validation: dict[str, Any]
    pruner: str
    scorer: str

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            content = files.read_json(path)
            stored = cls(**content)
            stored.settings.setdefault(SLOT_DEPTH, 1.0)  # the first release ran every layer
            return stored
        except OSError as error:
            raise LexSubConError(f"config key 'ranker': {path}: {error.strerror}") from error
        except (DamagedFileError, TypeError, AttributeError) as error:
            raise LexSubConError(f"config key 'ranker': {path} is not a ranker") from error

    def write(self, path: Path) -> None:
        files.write_json(path, asdict(self))

    def mismatches(
        self, models: Mapping[str, Mapping[str, str]], settings: Mapping[str, Any]
    ) -> list[str]:
        """Where the models and settings in use differ from those that it was trained with."""
        found = []
        for role, own in self.models.items():
            used = models.get(role, own)
            if used["revision"] != own["revision"]:
                trained, now = (
                    f"{each['name']} at {each['revision'][:15]}" for each in (own, used)
                )
                found.append(f"models.{role} {trained}, not {now}")
        return found + [
            f"{key} {value}, not {settings[key]}"
            for key, value in self.settings.items()
            if settings.get(key, value) != value
        ]


def mismatch_warning(mismatches: list[str]) -> str:
    return (
        f"the ranker was trained with {'; '.join(mismatches)}. It may rank poorly: build "
        "results/coinco/ranker.json with this config, and name that file in the key 'ranker'"
    )
