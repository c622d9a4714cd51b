"""Keeps a user's text as text, in the programs that would otherwise obey it."""

import re

from lexsubcon.core.errors import for_terminal

FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?\s*\Z))")
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def for_spreadsheet(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def for_latex(line: str) -> str:
    return for_terminal(line).translate(LATEX)
