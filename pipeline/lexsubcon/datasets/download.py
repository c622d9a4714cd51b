"""Finds a data file in LEXSUBCON_DATA or downloads it, and checks its SHA-256."""

import os
from collections.abc import Callable
from pathlib import Path

import pooch
import requests

from lexsubcon import files
from lexsubcon.datasets.manifest import DataFile
from lexsubcon.errors import LexSubConError
from lexsubcon.locations import RESOURCES, downloads

TIMEOUT_SECONDS = 60


def fetch(file: DataFile, read: Callable[[Path], object]) -> Path:
    """The path of a sound copy. `read` is tried on an altered one, to name its bad line."""
    if file.url is None:
        return RESOURCES / file.path
    folder = os.environ.get("LEXSUBCON_DATA")
    if folder and (local := Path(folder, file.path).expanduser()).is_file():
        if files.sha256(local) != file.sha256:
            read(local)
            raise LexSubConError(
                f"{local} (from LEXSUBCON_DATA) is not the published file: its SHA-256 differs. "
                f"Was it edited, or were its line ends changed? The original is at {file.url}"
            )
        return local
    try:
        return download(file.url, file.checksum(), downloads() / file.path)
    except LexSubConError as error:
        searched = f" (it is not in {folder})" if folder else ""
        raise LexSubConError(
            f"{error}. Set LEXSUBCON_DATA to a folder that holds {file.path}{searched}"
        ) from error


def download(url: str, sha256: str, path: Path) -> Path:
    """Download to `path`, unless it is there already. A failure leaves no file behind."""
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            url,
            f"sha256:{sha256}",
            path.name,
            path.parent,
            downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS),
        )
    except (OSError, ValueError) as error:
        raise LexSubConError(f"cannot get {path.name} from {url}: {explain(error)}") from error
    return path


def explain(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP status {error.response.status_code}"
    if isinstance(error, requests.RequestException):
        return "no answer from the server"
    if isinstance(error, ValueError):
        return "what came has the wrong SHA-256"
    return str(error)
