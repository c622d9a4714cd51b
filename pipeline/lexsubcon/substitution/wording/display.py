"""A suggestion as a table for people."""

from lexsubcon.core.errors import for_terminal
from lexsubcon.substitution.suggestions import Suggestion

CONTEXT_CHARACTERS = 60
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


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
    return "\n".join(for_terminal(line).rstrip() for line in lines)
