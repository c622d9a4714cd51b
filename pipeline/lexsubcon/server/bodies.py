"""The requests, with the library's argument names. The library checks their values."""

from typing import Literal

from pydantic import AliasChoices, BaseModel, Field, StrictFloat, StrictInt


class Body(BaseModel, extra="forbid"):
    pass


class Text(Body):
    text: str


class Suggest(Text):
    top: StrictInt | None = None
    target: str | None = None
    start: StrictInt | None = None
    end: StrictInt | None = None
    pos: str | None = None
    lemma: str | None = None
    candidates: list[str] | None = None
    prefer: Literal["simpler"] | None = None


class SuggestAll(Text):
    top: StrictInt | None = None
    min_score: StrictFloat | None = None
    prefer: Literal["simpler"] | None = None


class Labelled(Body):
    text: str | list[str]
    spans: list[tuple[StrictInt, StrictInt]] = []
    tags: list[str | int] | None = None
    outside: str | int | None = None


class Augment(Body):
    example: Labelled | str = Field(validation_alias=AliasChoices("example", "text"))
    variants: StrictInt | None = None
    rate: StrictFloat | None = None
    min_score: StrictFloat | None = None
    seed: StrictInt | None = None
    protected: list[str] = []


class Similarity(Text):
    second_text: str | None = None
    language: str = "en"
