"""The words of a text that carry its meaning."""

import re

import stopwordsiso

from lexsubcon.core.instances import Span

WORD = re.compile(r"\w+")


def content_spans(text: str, language: str) -> list[Span]:
    stop_words = stopwordsiso.stopwords(language)
    return [word.span() for word in WORD.finditer(text) if word[0].lower() not in stop_words]


def content_words(text: str, language: str) -> list[str]:
    return [text[start:end].lower() for start, end in content_spans(text, language)]
