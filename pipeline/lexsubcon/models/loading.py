"""Loads transformers models for fp32 inference, from a local folder and without remote code."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from lexsubcon.core.errors import LexSubConError, gpu_too_small
from lexsubcon.core.threads import CORES
from lexsubcon.models.device import is_out_of_memory
from lexsubcon.models.hub import is_snapshot

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

LOCAL_ONLY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
# Or a model on CUDA fetches kernels from the hub and runs them, as soon as it is set to train.
WEIGHTS: dict[str, Any] = {"dtype": torch.float32, "use_kernels": False}


@contextmanager
def reporting_failure(folder: Path) -> Iterator[None]:
    torch.set_num_threads(min(torch.get_num_threads(), CORES.threads))
    try:
        with _quietly():
            yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise gpu_too_small(f"the model in {folder}") from error
    except (OSError, ValueError, SafetensorError, UnpicklingError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise LexSubConError(
            f"the model in {folder} does not load: {reason}{_remedy(folder)}"
        ) from error


def _remedy(folder: Path) -> str:
    """For a model that a run can download or train again."""
    if is_snapshot(folder):
        return f". Delete {folder.parents[1]} and run again"
    return ". Delete that folder and run again" if folder.match("cache/finetune/*/encoder") else ""


@contextmanager
def _quietly() -> Iterator[None]:
    """transformers reports every unused weight. The program's own settings come back after."""
    level, bars = (
        transformers_logging.get_verbosity(),
        transformers_logging.is_progress_bar_enabled(),
    )
    transformers_logging.set_verbosity(logging.ERROR)
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        transformers_logging.set_verbosity(level)
        if bars:
            transformers_logging.enable_progress_bar()  # type: ignore[no-untyped-call]


def load_tokenizer(folder: Path, split_special_tokens: bool = True) -> Any:
    """By default, "[MASK]" in a user's text is text."""
    with reporting_failure(folder):
        return AutoTokenizer.from_pretrained(
            folder, split_special_tokens=split_special_tokens, **LOCAL_ONLY
        )


def load_sentence_transformer(folder: Path, device: str) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer  # slow to import

    with reporting_failure(folder):
        return SentenceTransformer(
            str(folder),
            device=device,
            model_kwargs=dict(WEIGHTS),
            processor_kwargs={"split_special_tokens": True},
            **LOCAL_ONLY,
        )


def count_parameters(folder: Path) -> int:
    """Of the model without its task head. No weights are read."""
    with reporting_failure(folder), torch.device("meta"):
        config = AutoConfig.from_pretrained(folder, **LOCAL_ONLY)
        build: Any = AutoModel.from_config
        return int(build(config, trust_remote_code=False).num_parameters())


def load_model(
    model_class: Any, folder: Path, device: str, unused: tuple[str, ...] = (), **options: Any
) -> Any:
    """Weights whose names start with one of `unused` may be missing."""
    with reporting_failure(folder):
        model, report = model_class.from_pretrained(
            folder,
            **WEIGHTS,
            weights_only=True,
            output_loading_info=True,
            **LOCAL_ONLY,
            **options,
        )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        # transformers would fill them with random numbers, and every score would be noise.
        raise LexSubConError(
            f"the model in {folder} is not a {type(model).__name__}: it lacks {missing[0]}"
        )
    with reporting_failure(folder):
        return model.to(device).eval()
