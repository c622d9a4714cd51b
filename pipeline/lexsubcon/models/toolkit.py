"""The models and the WordNet that an algorithm may use, each loaded once, on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lexsubcon.lexicon.wordnet import WordNet

Model = TypeVar("Model")


class Toolkit:
    def __init__(
        self, folders: Mapping[str, Path], device: str, load_wordnet: Callable[[], WordNet]
    ) -> None:
        self.folders = folders
        self.device = device
        self._load_wordnet = load_wordnet
        self._loaded: dict[tuple[object, Path], Any] = {}

    @cached_property
    def wordnet(self) -> WordNet:
        return self._load_wordnet()

    def model(self, role: str, load: Callable[[Path, str], Model]) -> Model:
        """The model that has this role. Roles that name the same model share one copy."""
        folder = self.folders[role]
        if (load, folder) not in self._loaded:
            self._loaded[load, folder] = load(folder, self.device)
        model: Model = self._loaded[load, folder]
        return model
