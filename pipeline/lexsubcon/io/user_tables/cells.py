"""Lists and records that a table keeps as text."""

import ast
import re
from typing import Any

from pydantic_core import from_json

STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# NumPy writes no commas between items, and wraps an inner array in array(..., dtype=...).
NUMPY_PART = re.compile(
    rf"""({STRING}|[\d\]}})])(\s++(?=[-'"\d\[{{(]|array\())?|\barray(?=\()|,\s*+dtype=[^()]{{1,20}}"""
)


def nested(cell: Any) -> Any:
    """The list or record that a cell spells, in JSON or as pandas writes it; else the cell."""
    if not (isinstance(cell, str) and cell.lstrip().startswith(("[", "{"))):
        return cell
    try:
        return from_json(cell)
    except ValueError:
        python = NUMPY_PART.sub(lambda part: (part[1] or "") + "," * bool(part[2]), cell.strip())
    try:
        return _as_lists(ast.literal_eval(python))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return cell


def _as_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_lists(each) for key, each in value.items()}
    return list(map(_as_lists, value)) if isinstance(value, list | tuple) else value
