"""Back-translation, which gives fine-tuning more sentences (section 3.3)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection

# Sentences, source language, target language -> translations, with None for one that ran on.
Translate = Callable[[Sequence[str], str, str], Sequence[str | None]]

FIRST_ROUTE = ("en", "fr", "en")
SECOND_ROUTE = ("en", "fr", "es", "en")
STATUSES = ("kept", "empty", "looping", "too_long", "too_short", "unchanged", "target_lost")
SCHEMA = pl.Schema(
    {
        "instance": pl.String,
        "status": pl.String,
        "route": pl.String,
        "text": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "tag": pl.String,
    }
)

# A full stop that stands alone, as in tokenised text, or ends a word too long for "Dr." or "Mrs.".
SENTENCE_BREAK = re.compile(r"(?:(?<= [.!?])|(?<=[a-z]{3}[.!?])|(?<=\w[!?]))\s+(?=\W{0,3}\w)")
LOOP = re.compile(r"(\b\w.{0,60}?)\1\1|(\w{2,10}?)\2\2\2")
SHORTEST_SHARE = 0.5
# Below this many letters, a sound translation may well be half as long as its source.
MIN_LETTERS_TO_COMPARE = 20


@dataclass(frozen=True)
class Translation:
    sentences: tuple[str, ...]
    fault: str | None = None

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def back_translate(instances: Sequence[Instance], translate: Translate) -> pl.DataFrame:
    """One row per instance. Only a row whose status is `kept` has a span and is fit to train on."""
    texts = list(dict.fromkeys(instance.text for instance in instances))
    first = _round_trip(texts, FIRST_ROUTE, translate)
    unchanged = [t for t in texts if not first[t].fault and _letters(first[t].text) == _letters(t)]
    second = _round_trip(unchanged, SECOND_ROUTE, translate)
    rows = []
    for instance in instances:
        route = SECOND_ROUTE if instance.text in second else FIRST_ROUTE
        translation = second.get(instance.text, first[instance.text])
        status, found = _judge(instance, translation)
        span = (found.start, found.end, found.tag) if found else (None, None, None)
        rows.append((instance.id, status, "-".join(route), translation.text, *span))
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def _round_trip(
    texts: Sequence[str], route: Sequence[str], translate: Translate
) -> dict[str, Translation]:
    # Sentence by sentence, because translators silently drop one of several.
    current = {text: Translation(tuple(SENTENCE_BREAK.split(text))) for text in texts}
    for source, target in pairwise(route):
        sound = {text: each for text, each in current.items() if not each.fault}
        sentences = list(dict.fromkeys(s for each in sound.values() for s in each.sentences))
        if not sentences:
            break
        outputs = dict(zip(sentences, translate(sentences, source, target), strict=True))
        for text, each in sound.items():
            faults = (_fault(sentence, outputs[sentence]) for sentence in each.sentences)
            translated = tuple(" ".join((outputs[s] or "").split()) for s in each.sentences)
            current[text] = Translation(translated, next(filter(None, faults), None))
    return current


def _fault(source: str, output: str | None) -> str | None:
    if output is None:
        return "too_long"
    given, received = len(_letters(source)), len(_letters(output))
    if given and not received:
        return "empty"
    if LOOP.search(f"{output} ".lower()) and not LOOP.search(f"{source} ".lower()):
        return "looping"
    if given >= MIN_LETTERS_TO_COMPARE and received < SHORTEST_SHARE * given:
        return "too_short"
    return None


def _judge(instance: Instance, translation: Translation) -> tuple[str, Instance | None]:
    if translation.fault:
        return translation.fault, None
    if _letters(translation.text) == _letters(instance.text):
        return "unchanged", None
    found = _find_target(instance, translation.text)
    return "kept" if found else "target_lost", found


def _find_target(instance: Instance, text: str) -> Instance | None:
    """The form of the target that is nearest to where the target stood."""
    forms = sorted({instance.target.lower(), *inflection.forms(instance.lemma, instance.pos)})
    pattern = rf"(?<![\w-])(?:{'|'.join(map(re.escape, forms))})(?![\w-])"
    expected = instance.start / len(instance.text) * len(text)
    spans = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
    if not spans:
        return None
    start, end = min(spans, key=lambda span: abs(span[0] - expected))
    tag = inflection.infer_tag(text, start, end, instance.lemma, instance.pos)
    return replace(instance, text=text, start=start, end=end, tag=tag)


def _letters(text: str) -> str:
    """What is left when case, spacing and punctuation are set aside."""
    return "".join(filter(str.isalnum, text.casefold()))
