"""A suggestion as a table for people."""

import re

from lexsubcon.suggesting.results import Suggestion

CONTEXT_CHARACTERS = 60
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def as_table(found: Suggestion) -> str:
    first, last = max(0, found.start - CONTEXT_CHARACTERS), found.end + CONTEXT_CHARACTERS
    left = "..." * (first > 0) + found.text[first : found.start]
    right = found.text[found.end : last] + "..." * (last < len(found.text))
    lines = [f"{left}*{found.target}*{right}  ({POS_NAMES[found.pos]}: {found.lemma})"]
    width = max(len(word) for word in ["substitute", *(each.word for each in found.substitutes)])
    lines.append(f"    {'substitute':<{width}}   score  confidence")
    for place, each in enumerate(found.substitutes, start=1):
        confidence = "" if each.confidence is None else f"{each.confidence:.2f}"
        lines.append(f"{place:>2}  {each.word:<{width}}  {each.score:>6.2f}  {confidence:>10}")
    return "\n".join(printable(line).rstrip() for line in lines)


def printable(line: str) -> str:
    """A terminal would obey the control characters in a user's text."""
    return CONTROL.sub(" ", line)
