"""Finds a data file in LEXSUBCON_DATA or downloads it, and checks its SHA-256."""

import os
from collections.abc import Callable
from pathlib import Path

import pooch
import requests

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES, downloads
from lexsubcon.io import files
from lexsubcon.io.manifest import DataFile

TIMEOUT_SECONDS = 60


def fetch(file: DataFile, read: Callable[[Path], object] | None = None) -> Path:
    """The path of a sound copy."""
    if file.url is None:
        return RESOURCES / file.path
    if local := local_copy(file, read):
        return local
    try:
        return download(file.url, file.checksum(), downloads() / file.path)
    except LexSubConError as error:
        folder = os.environ.get("LEXSUBCON_DATA")
        searched = f" (it is not in {folder})" if folder else ""
        raise LexSubConError(
            f"{error}. Set LEXSUBCON_DATA to a folder that holds {file.path}{searched}"
        ) from error


def local_copy(file: DataFile, read: Callable[[Path], object] | None = None) -> Path | None:
    """The copy in LEXSUBCON_DATA. `read` is tried on an altered one, to name its bad line."""
    folder = os.environ.get("LEXSUBCON_DATA")
    if not (folder and (local := Path(folder, file.path).expanduser()).is_file()):
        return None
    if files.sha256(local) != file.sha256:
        if read:
            read(local)
        original = f" The original is at {file.url}" if file.url else ""
        raise LexSubConError(
            f"{local} (from LEXSUBCON_DATA) is not the published file: its SHA-256 differs. "
            f"Was it edited, or were its line ends changed?{original}"
        )
    return local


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
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download broke off, so try again"
    if isinstance(error, requests.RequestException):
        return "no answer from the server"
    if isinstance(error, ValueError):
        return "what came has the wrong SHA-256"
    return str(error)
