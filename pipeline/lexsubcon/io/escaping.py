"""Keeps a user's text as text, in the programs that would otherwise obey it."""

import re

from lexsubcon.core.errors import for_terminal

# Without a call or a bar, which starts another program, "@united" or "-ve" can do nothing.
CALL = r"\w\(|[-+@*/^&=<>(]\s*+[\w.]++\s++\("  # a space may follow a function's name
FORMULA = re.compile(rf"\s*+(?:=|(?=[-+@]).*?(?:\||{CALL}))", re.DOTALL)
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def for_spreadsheet(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def for_latex(line: str) -> str:
    return for_terminal(line).translate(LATEX)
