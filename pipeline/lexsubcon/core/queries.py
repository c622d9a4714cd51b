"""What a caller asks, and the checks that turn it into one span of one text."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice

from lexsubcon.core.errors import LexSubConError

MAX_TEXT_CHARACTERS = 100_000
MAX_WORD_CHARACTERS = 100
MAX_CANDIDATES = 1000

STARRED = re.compile(r"(?<![^\W_])(?<!\*)(\*\*?)([^*\s](?:[^*]*[^*\s])?)\1(?![^\W_]|\*)")
# Punctuation or a possessive may be marked along with the word. The last dot of U.S. belongs to it.
WORD_PART = re.compile(
    r"((?:\w\.){2,}|[^\W_].*?[\u0300-\u036f]*+)(?:['\u2019][sS])?[\W_]*\Z", re.DOTALL
)
CONTRACTION = re.compile(r"(?:n['\u2019]t|['\u2019](?:re|ve|ll|d|m))\Z", re.IGNORECASE)
SPLIT_WORD = re.compile("[A-Za-z]{2}")
SURROGATE = re.compile("[\ud800-\udfff]")
POS_NAMES = {
    "n": ("n", "noun", "propn", "nn", "nns", "nnp", "nnps"),
    "v": ("v", "verb", "aux", "vb", "vbd", "vbg", "vbn", "vbp", "vbz"),
    "a": ("a", "j", "s", "adj", "adjective", "jj", "jjr", "jjs"),
    "r": ("r", "adv", "adverb", "rb", "rbr", "rbs"),
}
SAME_FORM = {"VBP": "VB", "NNP": "NN", "NNPS": "NNS"}


@dataclass(frozen=True)
class Query:
    """A text and its target: in *stars*, or named by `target`, or at `text[start:end]`.

    `pos` and `lemma` are worked out if left out. With `candidates`, only those are ranked.
    """

    text: str
    _: KW_ONLY
    target: str | None = None
    start: int | None = None
    end: int | None = None
    pos: str | None = None
    lemma: str | None = None
    candidates: Sequence[str] | None = None


@dataclass(frozen=True)
class Target:
    """A query that passed its checks. The text has no marks."""

    text: str
    start: int
    end: int
    pos: str | None = None
    tag: str | None = None
    lemma: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ask:
    """A target, and which of its substitutes are wanted."""

    target: Target
    top: int | None = None
    simpler: bool = False
    least: float = 0  # the caller drops those with a lower confidence, so they may be left out
    excerpt: bool = False  # the answer has only the words around the target, not the whole text


def locate(query: Query | str) -> Target:
    query = query if isinstance(query, Query) else Query(query)
    check_text("the text", query.text, MAX_TEXT_CHARACTERS)
    text, start, end = _span(query)
    check_text("the target", text[start:end], MAX_WORD_CHARACTERS)
    word = WORD_PART.search(text, start, end)
    if not word or not any(map(str.isalpha, word[1])):
        raise LexSubConError(f"the target {text[start:end]!r} is not a word")
    if CONTRACTION.search(word[1]):
        raise LexSubConError(f"the target {word[1]!r} is two words in one: write them out")
    pos, tag = (None, None) if query.pos is None else parse_pos(query.pos)
    lemma = None if query.lemma is None else _tidy("the lemma", query.lemma).lower()
    candidates = () if query.candidates is None else tidy_candidates(query.candidates)
    return Target(text, *word.span(1), pos, tag, lemma, candidates)


def parse_pos(name: str) -> tuple[str, str | None]:
    """WordNet's letter, and the name as a Penn tag, which it may not be."""
    key = str(name).strip()
    for pos, names in POS_NAMES.items():
        if key.lower() in names:
            return pos, SAME_FORM.get(key.upper(), key.upper())
    raise LexSubConError(
        f"unknown part of speech {key[:30]!r}: give n, v, a or r, a name such as VERB, "
        "or a Penn tag such as VBD"
    )


def split_words(listed: str) -> list[str]:
    return [word.strip() for word in re.split("[,;\n]", listed) if word.strip()]


def tidy_candidates(candidates: Iterable[str]) -> tuple[str, ...]:
    if isinstance(candidates, str):
        candidates = split_words(candidates)
    if not isinstance(candidates, Iterable):
        raise LexSubConError("the candidates must be a list of words")
    words = list(islice(candidates, MAX_CANDIDATES + 1))
    if not words:
        raise LexSubConError("the list of candidates is empty")
    if len(words) > MAX_CANDIDATES:
        raise LexSubConError(f"there are more candidates than the limit of {MAX_CANDIDATES:,}")
    return tuple(_tidy("a candidate", word) for word in words)


def _tidy(what: str, word: str) -> str:
    check_text(what, word, MAX_WORD_CHARACTERS)
    return " ".join(word.split())


def check_text(what: str, text: object, limit: int) -> None:
    if text is not None and not isinstance(text, str):
        raise LexSubConError(f"{what} must be a string, not {type(text).__name__}")
    if text is None or not text.strip():
        raise LexSubConError(f"{what} is empty")
    if len(text) > limit:
        raise LexSubConError(f"{what} has {len(text):,} characters, past the limit of {limit:,}")
    if SURROGATE.search(text):
        raise LexSubConError(f"{what} is not valid Unicode")


def _span(query: Query) -> tuple[str, int, int]:
    text = query.text
    target = None if query.target is None else _tidy("the target", query.target)
    if query.start is not None or query.end is not None:
        return text, *_offsets(query, target)
    marks = list(STARRED.finditer(text))
    if target is not None:
        marks = [mark for mark in marks if mark[2].lower() == target.lower()]
        if len(marks) != 1:
            return text, *_find(text, target)
    if not marks:
        raise LexSubConError("no target: put stars around one word, as in 'a *bright* student'")
    if len(marks) > 1:
        raise LexSubConError(
            f"{len(marks)} words are in stars: mark only one, or name it as the target"
        )
    (mark,) = marks
    if target is not None and mark[1] == "**":  # Markdown's, since the target needed no mark
        return text, *mark.span(2)
    plain = text[: mark.start()] + mark[2] + text[mark.end() :]
    return plain, mark.start(), mark.start() + len(mark[2])


def _offsets(query: Query, target: str | None) -> tuple[int, int]:
    text, start, end = query.text, query.start, query.end
    if start is None or end is None:
        raise LexSubConError("give both start and end, or neither")
    try:
        start, end = operator.index(start), operator.index(end)
    except TypeError:
        raise LexSubConError("start and end must be whole numbers") from None
    if not 0 <= start < end <= len(text):
        raise LexSubConError(
            f"start {start} and end {end} are no span of a text of {len(text)} characters"
        )
    found = text[start:end]
    splits = any(edge and SPLIT_WORD.match(text, edge - 1) for edge in (start, end))
    if splits or (target is not None and " ".join(found.lower().split()) != target.lower()):
        raise LexSubConError(
            f"start {start} and end {end} give {found[:30]!r}, which is not "
            f"{'a whole word' if splits else repr(target)}: "
            "count characters from 0, and end just past the word"
        )
    return start, end


def _find(text: str, target: str) -> tuple[int, int]:
    words = r"\s+".join(map(re.escape, target.split()))
    pattern = rf"(?<![^\W_]){words}(?![^\W_])"
    found = list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))
    if not found:
        raise LexSubConError(f"the target {target!r} is not a whole word of the text")
    if len(found) > 1:
        times = "twice" if len(found) == 2 else f"{len(found)} times"
        raise LexSubConError(
            f"the target {target!r} occurs {times}: put stars around one, or give its start and "
            f"end (the first is {found[0].start()} to {found[0].end()})"
        )
    return found[0].span()
