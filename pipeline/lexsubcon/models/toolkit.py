"""The models, tables and WordNet that an algorithm may use, each loaded once, on first use."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from lexsubcon.core.threads import CORES, side_by_side
from lexsubcon.lexicon.wordnet import WordNet

T = TypeVar("T")
R = TypeVar("R")


class Toolkit:
    def __init__(
        self,
        folders: Mapping[str, Path],
        device: str,
        load_wordnet: Callable[[], WordNet],
        precision: str = "fp32",
        files: Mapping[str, Path] | None = None,
    ) -> None:
        self.folders = folders
        self.device = device
        self.precision = precision
        self.files = files or {}
        self.precisions_used: set[str] = set()
        self._load_wordnet = load_wordnet
        self._loaded: dict[tuple[object, ...], Any] = {}
        self._loading: dict[tuple[object, ...], Lock] = {}

    @cached_property
    def wordnet(self) -> WordNet:
        return self._load_wordnet()

    def model(self, role: str, load: Callable[[Path, str], T]) -> T:
        """The model that has this role, in fp32. Roles that name one model share a copy."""
        self.precisions_used.add("fp32")
        return self._once(load, self.folders[role], self.device)

    def fast_model(self, role: str, load: Callable[..., T], **options: object) -> T:
        """Like `model`, for the kinds that can run in the toolkit's precision."""
        self.precisions_used.add(self.precision)
        return self._once(load, self.folders[role], self.device, self.precision, **options)

    def adapted_model(self, role: str, load: Callable[[Path, str, str, Path], T]) -> T:
        """Like `fast_model`, with the adapter that `files` has for the role."""
        self.precisions_used.add(self.precision)
        adapter = self.files[f"adapters/{role}"]
        return self._once(load, self.folders[role], self.device, self.precision, adapter)

    def file(self, name: str, load: Callable[[Path], T]) -> T:
        return self._once(load, self.files[name])

    def made(self, make: Callable[["Toolkit"], T]) -> T:
        """Anything else that is made once from the models and files."""
        return self._once(make, self)

    @property
    def has_lanes(self) -> bool:
        """Passes run side by side in int8. torch spreads each over the cores, or has one GPU."""
        return self.precision == "int8" and CORES.lanes > 1

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        return side_by_side(function, items) if self.has_lanes else list(map(function, items))

    def _once(self, load: Callable[..., T], *arguments: object, **options: object) -> T:
        key = (load, *arguments, *sorted(options.items()))
        with self._loading.setdefault(key, Lock()):
            if key not in self._loaded:
                self._loaded[key] = load(*arguments, **options)
        loaded: T = self._loaded[key]
        return loaded
