"""Suggestions as tables for people."""

from collections.abc import Sequence

from lexsubcon.core.errors import for_terminal
from lexsubcon.substitution.suggestions import Substitute, Suggestion

CONTEXT_CHARACTERS = 60
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


def as_table(found: Suggestion) -> str:
    first, last = max(0, found.start - CONTEXT_CHARACTERS), found.end + CONTEXT_CHARACTERS
    left = "..." * (first > 0) + found.text[first : found.start]
    right = found.text[found.end : last] + "..." * (last < len(found.text))
    lines = [f"{left}*{found.target}*{right}  ({POS_NAMES[found.pos]}: {found.lemma})"]
    if found.target_warning:
        lines.append(f"A poor target: {found.target_warning}.")
    width = max(len(word) for word in ["substitute", *(each.word for each in found.substitutes)])
    lines.append(f"    {'substitute':<{width}}   score  confidence")
    for place, each in enumerate(found.substitutes, start=1):
        lines.append(
            f"{place:>2}  {each.word:<{width}}  {each.score:>6.2f}  {each.confidence:>10.2f}"
        )
    return "\n".join(for_terminal(line).rstrip() for line in lines)


def as_list(suggestions: Sequence[Suggestion]) -> str:
    """A line for each target of one text."""
    if not suggestions:
        return "Nothing to replace."
    digits = len(str(suggestions[-1].start))
    width = max(len(each.target) for each in suggestions)
    return "\n".join(
        f"{each.start:>{digits}}  {each.target:<{width}}  "
        + ", ".join(map(_rated, each.substitutes))
        for each in suggestions
    )


def _rated(each: Substitute) -> str:
    return f"{each.word} {each.confidence:.2f}"
