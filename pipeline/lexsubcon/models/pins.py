"""The exact model that has a role, fixed once so that every job of a run uses the same one."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import files


@dataclass(frozen=True)
class Pin:
    name: str
    revision: str
    path: str | None = None  # a local model's folder, which may be relative to the pin's file
    hub_files: tuple[str, ...] = ()
    stands_in_for: str | None = None

    def folder(self) -> Path:
        """Downloads what is missing. No request is made for a file that is cached."""
        if self.path is None and not self._is_cached():
            from huggingface_hub import hf_hub_download

            try:
                for file in self.hub_files:
                    hf_hub_download(self.name, file, revision=self.revision)
            except Exception as error:  # The hub's client raises its HTTP library's errors too.
                if advice := token_advice(error) or gate_advice(self.name, error):
                    raise LexSubConError(f"cannot download {self.name}: {advice}") from error
                reason = getattr(error, "strerror", None) or type(error).__name__
                raise LexSubConError(
                    f"cannot download {self.name} to {hub_folder(self.name)}: {reason}. "
                    "Finished files are kept, so run again"
                ) from error
        return self.cached_folder()

    def cached_folder(self) -> Path:
        if self.path is not None:
            return Path(self.path)
        if not self._is_cached():
            raise LexSubConError(
                f"{self.name} is not in {hub_folder(self.name).parent} on this machine: "
                "set HF_HOME to a folder that all nodes share, and run again"
            )
        return self._snapshot()

    def _snapshot(self) -> Path:
        return hub_folder(self.name) / "snapshots" / self.revision

    def _is_cached(self) -> bool:
        return all((self._snapshot() / file).is_file() for file in self.hub_files)

    def describe(self) -> dict[str, str]:
        described = {"name": self.name, "revision": self.revision}
        return described | ({"stands_in_for": self.stands_in_for} if self.stands_in_for else {})


def token_advice(error: Exception) -> str | None:
    """To a token that it accepts, the hub refuses a model with 403 or 404, and never with 401."""
    answer = getattr(error, "response", None)
    if answer is None or answer.status_code != 401 or "authorization" not in answer.request.headers:
        return None
    if os.environ.get("HF_TOKEN"):
        remedy = "renew or unset HF_TOKEN"
    else:
        remedy = "run `hf auth login` again, or `hf auth logout`"
    return f"the hub refused your Hugging Face token, which may have expired: {remedy}"


def gate_advice(name: str, error: Exception) -> str | None:
    from huggingface_hub.errors import GatedRepoError

    if not isinstance(error, GatedRepoError):
        return None
    return f"it is gated, so accept its terms at huggingface.co/{name} and run `hf auth login`"


def hub_folder(name: str) -> Path:
    """Where the hub's cache keeps a model."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}").expanduser()


def write_pins(path: Path, pins: Mapping[str, Pin], **extra: Any) -> None:
    files.write_json(path, {"pins": {role: asdict(pin) for role, pin in pins.items()}, **extra})


def read_pins(path: Path) -> dict[str, Pin]:
    pins = {role: Pin(**fields) for role, fields in files.read_json(path)["pins"].items()}
    return {
        role: replace(pin, path=str(path.parent / pin.path)) if pin.path else pin
        for role, pin in pins.items()
    }
