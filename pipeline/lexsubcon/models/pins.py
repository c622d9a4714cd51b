"""The exact model that has a role, fixed once so that every job of a run uses the same one."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from lexsubcon import files
from lexsubcon.errors import LexSubConError


@dataclass(frozen=True)
class Pin:
    name: str
    revision: str
    path: str | None = None  # a local model's folder, which may be relative to the pin's file
    hub_files: tuple[str, ...] = ()
    stands_in_for: str | None = None

    def folder(self) -> Path:
        if self.path is not None:
            return Path(self.path)
        from huggingface_hub import hf_hub_download

        try:  # No request is made for a file that is cached at this revision.
            paths = [hf_hub_download(self.name, f, revision=self.revision) for f in self.hub_files]
        except Exception as error:  # The hub's client raises its HTTP library's errors too.
            raise LexSubConError(f"cannot download {self.name}: {type(error).__name__}") from error
        return Path(paths[0].removesuffix(self.hub_files[0]))

    def describe(self) -> dict[str, str]:
        described = {"name": self.name, "revision": self.revision}
        return described | ({"stands_in_for": self.stands_in_for} if self.stands_in_for else {})


def write_pins(path: Path, pins: Mapping[str, Pin], **extra: Any) -> None:
    files.write_json(path, {"pins": {role: asdict(pin) for role, pin in pins.items()}, **extra})


def read_pins(path: Path) -> dict[str, Pin]:
    pins = {role: Pin(**fields) for role, fields in files.read_json(path)["pins"].items()}
    return {
        role: replace(pin, path=str(path.parent / pin.path)) if pin.path else pin
        for role, pin in pins.items()
    }
