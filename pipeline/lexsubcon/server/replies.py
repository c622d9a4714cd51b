"""The replies that are not one of the library's own objects, as /openapi.json describes them."""

from dataclasses import dataclass
from typing import Literal

from lexsubcon import Suggestion, Variant


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


@dataclass(frozen=True)
class SuggestionInText(Suggestion):
    text: str | None  # type: ignore[assignment]  # a long text is not repeated


@dataclass(frozen=True)
class WholeText:
    text: str
    suggestions: list[SuggestionInText]


@dataclass(frozen=True)
class Variants:
    variants: list[Variant]


@dataclass(frozen=True)
class Refusal:
    error: str
