"""Finds models by hub name or folder, without loading them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io import files
from lexsubcon.io.prepared import file_states
from lexsubcon.models.pins import Pin, gate_advice, hub_folder, token_advice

TIMEOUT_SECONDS = 30.0
RETRIES = 5  # after the hub has said that it gets too many requests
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
    names: Mapping[str, str],
    stand_in: str | None = None,
    timeout: float = TIMEOUT_SECONDS,
    retries: int = RETRIES,
) -> dict[str, Pin]:
    """A pin for each role. `stand_in` takes over the roles whose models the hub refuses."""
    found: dict[str, Pin] = {}
    reasons: dict[str, str] = {}
    for name in dict.fromkeys(names.values()):
        try:
            try:
                found[name] = find_model(name, timeout, retries)
            except RefusedModelError:
                if stand_in is None:
                    raise
                found[name] = replace(find_model(stand_in, timeout, retries), stands_in_for=name)
        except UnavailableModelsError as error:
            reasons.update(error.reasons)
    if reasons:
        raise UnavailableModelsError(reasons)
    return {role: found[name] for role, name in names.items()}


def find_model(name: str, timeout: float = TIMEOUT_SECONDS, retries: int = RETRIES) -> Pin:
    """`name` is a folder, a hub name, or a hub name with `@` and a commit, a branch or a tag."""
    if folder := local_folder(name):
        return _pin_folder(name, folder)
    model, _, asked = name.partition("@")
    if model.startswith((".", "/", "~")) or model.count("/") > 1:
        raise UnavailableModelsError({name: "no such folder"})
    revision = asked or shipped_revisions().get(model)
    cached = _pin_cached(model, revision) or (None if asked else _pin_cached(model, None))
    retries = 0 if cached else retries
    try:
        try:
            info = _ask_hub(model, revision, timeout, retries)
        except Exception as error:
            if asked or not revision or _status(error) not in REFUSAL_STATUSES:
                raise
            info = _ask_hub(model, None, timeout, retries)  # a mirror may have only the newest
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        if cached:
            return cached
        if advice := token_advice(error):  # no word on the model, so no reason for a stand-in
            raise UnavailableModelsError({name: advice}) from error
        if (status := _status(error)) in REFUSAL_STATUSES:
            reason = f"no such folder, and the hub refuses it with status {status}"
            raise RefusedModelError({name: gate_advice(model, error) or reason}) from error
        reason = f"no answer from the hub: {status or type(error).__name__}"
        raise UnavailableModelsError({name: reason}) from error
    needed = needed_files(sibling["rfilename"] for sibling in info.get("siblings", ()))
    if not needed:
        raise UnavailableModelsError({name: f"it lacks {PARTS}"})
    return Pin(model, info["sha"], hub_files=needed)


@cache
def shipped_revisions() -> dict[str, str]:
    """Those of the shipped ranker's and adapters' models, which are used unless one is named."""
    models = list(files.read_json(RESOURCES / "ranker.json")["models"].values())
    for record in sorted(RESOURCES.glob("adapters/*/record.json")):
        models += [m for own in files.read_json(record)["models"].values() for m in own.values()]
    return {each["name"]: each["revision"] for each in models}


def _ask_hub(model: str, revision: str | None, timeout: float, retries: int) -> dict[str, Any]:
    """HfApi.model_info would not wait for as long as a 429 asks."""
    from huggingface_hub import constants

    utils: Any = import_module("huggingface_hub.utils")  # it declares no exports

    url = f"{constants.ENDPOINT}/api/models/{model}"
    answer = utils.http_backoff(
        "GET",
        f"{url}/revision/{quote(revision, safe='')}" if revision else url,
        max_retries=retries,
        retry_on_exceptions=(),
        retry_on_status_codes=429,
        headers=utils.build_hf_headers(),
        timeout=timeout,
    )
    utils.hf_raise_for_status(answer)
    return dict(answer.json())


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def local_folder(name: str) -> Path | None:
    folder = Path(name).expanduser()
    return folder.resolve() if folder.is_dir() else None


def folder_files(folder: Path) -> tuple[str, ...]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return needed_files(path.as_posix() for path in paths)


def is_snapshot(folder: Path) -> bool:
    """Whether it is in the hub's cache, where its name is its revision."""
    return folder.match("models--*/snapshots/*")


def model_identity(folder: Path) -> object:
    if is_snapshot(folder):
        return [folder.parents[1].name, folder.name]
    return file_states(folder.resolve() / file for file in folder_files(folder))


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


def _pin_cached(name: str, revision: str | None) -> Pin | None:
    """The newest whole copy in the hub's local cache."""
    every = (hub_folder(name) / "snapshots").glob("*")
    snapshots = (each for each in every if revision in (None, each.name))
    for snapshot in sorted(snapshots, key=lambda path: -path.stat().st_mtime):
        if needed := folder_files(snapshot):
            return Pin(name, snapshot.name, hub_files=needed)
    return None
