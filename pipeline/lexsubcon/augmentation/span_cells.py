"""Character spans, in the shapes that NER and question-answering sets keep them."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import from_json

from lexsubcon.augmentation.passages import checked_span
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.io.user_tables.row import as_whole

ROLES = {
    **dict.fromkeys(("start", "answer_start", "start_offset"), "start"),
    **dict.fromkeys(("end", "answer_end", "end_offset"), "end"),
    **dict.fromkeys(("text", "answer_text", "answer"), "text"),
}
SHAPES = (
    'like [[0, 5, "PER"]], [{"start": 0, "end": 5}] or {"answer_start": [0], "text": ["Alice"]}'
)
Move = Callable[[Span], Span]


def snake_case(name: object) -> str:
    """`Answer Start` and `answerStart` as `answer_start`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", "_", str(name).strip()).lower()


def nested(cell: Any) -> Any:
    """A list or a record that a table keeps as text: in JSON, or as pandas writes it."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        try:
            return from_json(cell)
        except ValueError:
            try:
                return ast.literal_eval(cell.strip())
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                pass
    return cell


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
    return [*move(checked_span(list(map(as_whole, cell[:2])), text)), *cell[2:]]


def _record(cell: Mapping[Any, Any], text: str, move: Move) -> dict[Any, Any]:
    keys = {ROLES[snake_case(key)]: key for key in cell if snake_case(key) in ROLES}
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
