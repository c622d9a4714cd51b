"""Finds models by hub name or folder, without loading them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io import files
from lexsubcon.models.pins import Pin, hub_folder

TIMEOUT_SECONDS = 30.0
REFUSAL_STATUSES = (401, 403, 404, 410, 451)
OTHER_RUNTIMES = ("onnx", "openvino", "coreml")
SUPPORT_SUFFIXES = (".json", ".txt", ".model", ".spm")
TOKENIZER_FILES = ("tokenizer.json", "vocab.*", "*.model", "*.spm")
PARTS = "config.json, a tokenizer or PyTorch weights"


class UnavailableModelsError(LexSubConError):
    def __init__(self, reasons: Mapping[str, str]) -> None:
        self.reasons = reasons
        listed = ", ".join(f"{name} ({reason})" for name, reason in reasons.items())
        super().__init__(f"cannot get the model{'s' * (len(reasons) > 1)} {listed}")


class RefusedModelError(UnavailableModelsError):
    """The hub answered that it won't serve the model. No answer at all is not a refusal."""


def find_models(
    names: Mapping[str, str], stand_in: str | None = None, timeout: float = TIMEOUT_SECONDS
) -> dict[str, Pin]:
    """A pin for each role. `stand_in` takes over the roles whose models the hub refuses."""
    found: dict[str, Pin] = {}
    reasons: dict[str, str] = {}
    for name in dict.fromkeys(names.values()):
        try:
            try:
                found[name] = find_model(name, timeout)
            except RefusedModelError:
                if stand_in is None:
                    raise
                found[name] = replace(find_model(stand_in, timeout), stands_in_for=name)
        except UnavailableModelsError as error:
            reasons.update(error.reasons)
    if reasons:
        raise UnavailableModelsError(reasons)
    return {role: found[name] for role, name in names.items()}


def find_model(name: str, timeout: float = TIMEOUT_SECONDS) -> Pin:
    if folder := local_folder(name):
        return _pin_folder(name, folder)
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise UnavailableModelsError({name: "no such folder"})
    from huggingface_hub import HfApi

    try:
        info = HfApi().model_info(name, timeout=timeout)
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        if cached := _pin_cached(name):
            return cached
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in REFUSAL_STATUSES:
            reason = f"no such folder, and the hub refuses it with status {status}"
            raise RefusedModelError({name: reason}) from error
        reason = f"no answer from the hub: {status or type(error).__name__}"
        raise UnavailableModelsError({name: reason}) from error
    needed = needed_files(sibling.rfilename for sibling in info.siblings or ())
    if not needed:
        raise UnavailableModelsError({name: f"it lacks {PARTS}"})
    return Pin(name, str(info.sha), hub_files=needed)


def local_folder(name: str) -> Path | None:
    folder = Path(name).expanduser()
    return folder.resolve() if folder.is_dir() else None


def folder_files(folder: Path) -> tuple[str, ...]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return needed_files(path.as_posix() for path in paths)


def needed_files(names: Iterable[str]) -> tuple[str, ...]:
    """The config, tokenizer and weight files among `names`. Empty if they make up no model.

    The main weights come last, so that a download that broke off never looks like a model.
    """
    paths = [PurePosixPath(name) for name in names if not name.startswith((".", *OTHER_RUNTIMES))]
    weights = [path for path in paths if path.suffix == ".safetensors"]
    covered = {path.parent for path in weights}
    weights += [p for p in paths if p.match("pytorch_model*.bin") and p.parent not in covered]
    support = [path for path in paths if path.suffix in SUPPORT_SUFFIXES]
    configured = {path.parent for path in support if path.name == "config.json"}
    # Without its files, transformers makes a tokenizer that reads every word as unknown.
    main = configured & {path.parent for path in support if any(map(path.match, TOKENIZER_FILES))}
    if not any(path.parent in main for path in weights):
        return ()
    weights.sort(key=lambda path: (path.parent in main, path))
    return tuple(map(str, sorted(support) + weights))


def _pin_folder(name: str, folder: Path) -> Pin:
    needed = folder_files(folder)
    if not needed:
        raise UnavailableModelsError({name: f"the folder lacks {PARTS}"})
    digest = hashlib.sha256("".join(files.sha256(folder / file) for file in needed).encode())
    return Pin(name, f"sha256:{digest.hexdigest()}", path=str(folder))


def _pin_cached(name: str) -> Pin | None:
    """The newest whole copy in the hub's local cache."""
    snapshots = (hub_folder(name) / "snapshots").glob("*")
    for snapshot in sorted(snapshots, key=lambda path: -path.stat().st_mtime):
        if needed := folder_files(snapshot):
            return Pin(name, snapshot.name, hub_files=needed)
    return None
