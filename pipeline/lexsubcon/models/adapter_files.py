"""The arrays that an adapter's file stores beside its weights. Reading them needs no torch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.files import FORMAT_VERSION, without_version, written_atomically

HEAD, STORED = "head.", "stored."


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    with _opened(path) as file:
        return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118


def read_stored(path: Path) -> dict[str, NDArray[Any]]:
    with _opened(path) as file:
        names = (name for name in file.keys() if name.startswith(STORED))  # noqa: SIM118
        return {name.removeprefix(STORED): file.get_tensor(name) for name in names}


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    with written_atomically(path) as draft:
        draft.write_bytes(save(dict(arrays), {"format_version": str(FORMAT_VERSION)}))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        opened: Any = safe_open
        with opened(path, "np") as file:
            without_version({"format_version": int(file.metadata()["format_version"])}, path)
            yield file
    except (OSError, SafetensorError, TypeError, KeyError) as error:
        raise LexSubConError(f"{path} is missing or damaged, or is no adapter") from error
