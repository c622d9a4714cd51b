"""The SWORDS benchmark's file (Lee et al. 2021), and the result files that its scorer takes."""

import gzip
import json
import logging
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.line_reader import MAX_FILE_MEGABYTES, line_error, read_text
from lexsubcon.metrics.swords import Target

PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
Model = TypeVar("Model", bound=BaseModel)

logger = logging.getLogger(__name__)


class _Context(BaseModel):
    context: str


class _Target(BaseModel):
    context_id: str
    target: str
    offset: int
    pos: Literal["NOUN", "VERB", "ADJ", "ADV"]
    extra: dict[str, Any] = {}


class _Substitute(BaseModel):
    target_id: str
    substitute: str


class _Benchmark(BaseModel):
    contexts: dict[str, _Context]
    targets: dict[str, _Target]
    substitutes: dict[str, _Substitute]
    substitute_labels: dict[str, list[str]]


def _refuse_nan(score: object) -> object:
    if score != score:
        raise ValueError("a score is NaN")
    return score


class _Result(BaseModel):
    substitutes: dict[str, list[tuple[str, Annotated[float, BeforeValidator(_refuse_nan)]]]]


def read_targets(path: Path) -> dict[str, Target]:
    benchmark = _read(path, _Benchmark, "the SWORDS benchmark")
    try:
        targets = {
            identifier: Target(
                benchmark.contexts[each.context_id].context,
                each.offset,
                each.target,
                PARTS_OF_SPEECH[each.pos],
                {},
                each.extra.get("coinco_ids", []),
            )
            for identifier, each in benchmark.targets.items()
        }
        for identifier, rated in benchmark.substitutes.items():
            labels = targets[rated.target_id].labels.setdefault(rated.substitute, [])
            labels += benchmark.substitute_labels[identifier]
    except KeyError as error:
        raise LexSubConError(f"{path} refers to the id {error}, which it lacks") from error
    return targets


def read_result(path: Path) -> dict[str, list[str]]:
    """Each target's answers, best first."""
    return {
        identifier: [word for word, _ in sorted(scored, key=lambda each: -each[1])]
        for identifier, scored in _read(path, _Result, "a SWORDS result").substitutes.items()
    }


def format_result(scored: Mapping[str, Sequence[tuple[str, float]]]) -> str:
    return json.dumps({"substitutes_lemmatized": True, "substitutes": scored}) + "\n"


def _read(path: Path, model: type[Model], what: str) -> Model:
    def first_of_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if repeated := [key for key, n in Counter(key for key, _ in pairs).items() if n > 1]:
            message = "%s: %d ids are repeated, such as %s, and only the first of each counts"
            logger.warning(message, path, len(repeated), repeated[0])
        return {**dict(pairs), **dict(reversed(pairs))}

    content = _gunzip(path) if path.suffix.lower() == ".gz" else read_text(path)
    try:
        return model.model_validate(json.loads(content, object_pairs_hook=first_of_each))
    except json.JSONDecodeError as error:
        problem = f"not {what}, which is JSON: {error.msg.lower()} at column {error.colno}"
        raise line_error(path, error.lineno, problem) from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " > ".join(map(str, first["loc"])) or "the top"
        raise LexSubConError(f"{path} is not {what}: at {place}, {first['msg'].lower()}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise LexSubConError(f"{path} is not {what}, which is JSON in UTF-8") from error


def _gunzip(path: Path) -> bytes:
    limit = MAX_FILE_MEGABYTES * 10**6
    try:
        with gzip.open(path) as file:
            content = file.read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise LexSubConError(f"{path} is not a gzip file, or is damaged") from error
    except OSError as error:
        raise LexSubConError(f"{path}: {error.strerror}") from error
    if len(content) > limit:
        raise LexSubConError(f"{path}: larger than the limit of {MAX_FILE_MEGABYTES} MB")
    return content
