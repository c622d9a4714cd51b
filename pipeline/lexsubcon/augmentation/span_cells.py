"""Character spans, in the shapes that NER and question-answering sets keep them."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from lexsubcon.augmentation.passages import checked_span
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.io.user_tables.row import as_whole

STARTS = {"start", "begin", "offset", "starts", "offsets"}
ENDS = {"end", "stop", "ends"}
QUOTES = ("text", "answer_text", "answer")
SHAPES = (
    'like [[0, 5, "PER"]], [{"start": 0, "end": 5}] or {"answer_start": [0], "text": ["Alice"]}'
)
Move = Callable[[Span], Span]


def snake_case(name: object) -> str:
    """`Answer Start` and `answerStart` as `answer_start`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", "_", str(name).strip()).lower()


@lru_cache(maxsize=1024)
def role_of(name: object) -> tuple[str, str]:
    """`start`, `end`, `text` or nothing, and the rest of the name, which start and end share."""
    parts = snake_case(name).split("_")
    stem = "_".join(part for part in parts if part not in STARTS | ENDS)
    if "_".join(parts) in QUOTES:
        return "text", ""
    return "end" if ENDS & set(parts) else "start" if STARTS & set(parts) else "", stem


def realign(cell: Any, text: str, move: Move) -> Any:
    """The cell in its own shape, with each span moved. Every span is checked against `text`."""
    if cell is None:
        return cell
    if isinstance(cell, Mapping):
        return _record(cell, text, move)
    if not isinstance(cell, list | tuple):
        raise LexSubConError(f"{str(cell)[:60]!r} holds no spans: write them {SHAPES}")
    if all(isinstance(each, list | tuple | Mapping) for each in cell):
        return [realign(each, text, move) for each in cell]
    at = int(len(cell) > 2 and not isinstance(as_whole(cell[0]), int | float))  # the label is first
    span = checked_span(list(map(as_whole, cell[at : at + 2])), text)
    return [*cell[:at], *move(span), *cell[at + 2 :]]


def _record(cell: Mapping[Any, Any], text: str, move: Move) -> dict[Any, Any]:
    # The shortest names win, as `start` does over `token_start`.
    by_length = sorted(cell, key=lambda key: -len(str(key)))
    keys = {role: key for key in by_length if (role := role_of(key)[0])}
    inner = {key: each for key, each in cell.items() if isinstance(each, list | Mapping)}
    if "start" not in keys and inner:
        return {**cell, **{key: realign(each, text, move) for key, each in inner.items()}}
    if "start" not in keys or len(keys) < 2:
        raise LexSubConError(f"a span needs a start, and an end or a text: write them {SHAPES}")
    values = {role: cell[key] for role, key in keys.items()}
    if isinstance(starts := values["start"], list):
        if any(not isinstance(each, list) or len(each) != len(starts) for each in values.values()):
            raise LexSubConError(f"the lists {' and '.join(keys.values())} differ in length")
        rows = (dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True))
        moved = [_span(row, text, move) for row in rows]
        return {**cell, **{key: [row[role] for row in moved] for role, key in keys.items()}}
    return {**cell, **{keys[role]: value for role, value in _span(values, text, move).items()}}


def _span(values: dict[str, Any], text: str, move: Move) -> dict[str, Any]:
    start, quoted = as_whole(values["start"]), values.get("text")
    if start in (None, "", -1) and not quoted:  # a question with no answer
        return values
    if not isinstance(start, int):
        raise LexSubConError(f"the span's start {str(start or '')[:30]!r} is not a whole number")
    end = as_whole(values["end"]) if "end" in values else start + len(str(quoted or ""))
    start, end = checked_span([start, end], text)
    if quoted is not None and text[start:end] != str(quoted):
        raise LexSubConError(
            f"characters {start} to {end} are {text[start:end][:60]!r}, not {str(quoted)[:60]!r}"
        )
    moved = dict(zip(("start", "end"), move((start, end)), strict=True))
    return {role: moved.get(role, value) for role, value in values.items()}
