"""The library's entry point. Models, and the libraries that run them, load on first use."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from lexsubcon.api.model_lock import using_models
from lexsubcon.augmentation.drawing import Outcome
from lexsubcon.augmentation.passages import Passage, apply, from_example
from lexsubcon.augmentation.variants import Example, Variant
from lexsubcon.config import EXECUTION_KEYS
from lexsubcon.config.library import find_encoder, library_config
from lexsubcon.config.sections import Variation, from_arguments
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import MAX_TEXT_CHARACTERS, Ask, Query, Target, check_text, locate
from lexsubcon.substitution.suggestions import Suggestion

if TYPE_CHECKING:
    from lexsubcon.substitution.engine import Engine

BATCH_SIZE = 32


class Substituter:
    """Finds the words that can replace a word in its text.

    `weights` go over the preset's, and `config` takes any other key of the workflow's config.
    `encoder` is a fine-tuned encoder's folder, or that of the run that made it, like results/ls07.
    `blocked` words are never proposed; nor are obscenities and slurs, unless `allow_offensive`.

    Threads can share one. It pickles as its arguments, so each worker process loads its own models.
    """

    def __init__(
        self,
        preset: str = "quick",
        *,
        weights: Mapping[str, float] | None = None,
        encoder: str | os.PathLike[str] | None = None,
        blocked: Iterable[str] = (),
        allow_offensive: bool = False,
        config: Mapping[str, Any] | None = None,
    ) -> None:
        self._encoder = None if encoder is None else find_encoder(Path(encoder))
        self._config = library_config(preset, weights or {}, config or {}, encoder is not None)
        self._blocked = (blocked,) if isinstance(blocked, str) else tuple(blocked)
        self._allow_offensive = allow_offensive
        self._engine: Engine | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_engine": None}

    def load(self) -> Self:
        """Load the models now, and not on first use."""
        self._loaded().warm_up()
        return self

    def suggest(
        self,
        text: str | Query,
        *,
        top: int | None = None,
        target: str | None = None,
        start: int | None = None,
        end: int | None = None,
        pos: str | None = None,
        lemma: str | None = None,
        candidates: Sequence[str] | None = None,
        prefer: str | None = None,
    ) -> Suggestion:
        """The best `top` substitutes: by default ten, or all of `candidates`. See `Query`.

        With `prefer="simpler"`, only commoner words that keep the meaning.
        """
        query = partial(
            Query, target=target, start=start, end=end, pos=pos, lemma=lemma, candidates=candidates
        )
        if not isinstance(text, Query):
            text = query(text)
        elif any(value is not None for value in query.keywords.values()):
            raise LexSubConError("with a Query, give its target and candidates in the Query")
        return next(self.suggest_many([text], top=top, prefer=prefer))

    @overload
    def suggest_many(
        self,
        queries: Iterable[str | Query],
        *,
        top: int | None = None,
        return_errors: Literal[False] = False,
        prefer: str | None = None,
    ) -> Iterator[Suggestion]: ...

    @overload
    def suggest_many(
        self,
        queries: Iterable[str | Query],
        *,
        top: int | None = None,
        return_errors: bool,
        prefer: str | None = None,
    ) -> Iterator[Suggestion | LexSubConError]: ...

    def suggest_many(
        self,
        queries: Iterable[str | Query],
        *,
        top: int | None = None,
        return_errors: bool = False,
        prefer: str | None = None,
    ) -> Iterator[Suggestion | LexSubConError]:
        """One result for each query, in order, reading a batch ahead.

        A bad query raises at its turn or, with `return_errors`, yields its error.
        """
        if isinstance(queries, str | Query):
            raise LexSubConError("suggest_many takes many texts: for one, call suggest")
        _check_wishes(top, prefer)
        return self._stream(iter(queries), top, prefer == "simpler", return_errors)

    def _stream(
        self, queries: Iterator[str | Query], top: int | None, simpler: bool, return_errors: bool
    ) -> Iterator[Suggestion | LexSubConError]:
        while batch := list(map(_checked, islice(queries, BATCH_SIZE))):
            asks = [Ask(each, top, simpler) for each in batch if isinstance(each, Target)]
            suggestions = iter(self._loaded().suggest(asks) if asks else ())
            for each in batch:
                if isinstance(each, Target):
                    yield next(suggestions)
                elif return_errors:
                    yield each
                else:
                    raise each

    def suggest_all(
        self,
        text: str,
        *,
        top: int | None = None,
        min_score: float | None = None,
        prefer: str | None = None,
    ) -> list[Suggestion]:
        """A suggestion for each word or expression that is worth replacing, in the text's order.

        Substitutes need a confidence of `min_score`, and a target without any is left out.
        With `prefer="simpler"`, only hard words are targets.
        """
        check_text("the text", text, MAX_TEXT_CHARACTERS)
        _check_wishes(top, prefer)
        if min_score is not None:
            min_score = from_arguments(Variation, {"min_score": min_score}).min_score
        engine = self._loaded()
        from lexsubcon.substitution.whole_text import suggest_all

        return list(suggest_all(engine, text, top, min_score or 0, prefer == "simpler"))

    def augment(
        self,
        example: str | Example,
        *,
        variants: int | None = None,
        rate: float | None = None,
        min_score: float | None = None,
        seed: int | None = None,
        protected: Iterable[str] = (),
    ) -> list[Variant]:
        """Up to `variants` distinct variants (3), each with a share `rate` of its words new (0.1).

        Only substitutes with a confidence of `min_score` or more are used (0.67).
        """
        found = self.augment_many(
            [example],
            variants=variants,
            rate=rate,
            min_score=min_score,
            seed=seed,
            protected=protected,
        )
        return next(found)

    def augment_many(
        self,
        examples: Iterable[str | Example],
        *,
        variants: int | None = None,
        rate: float | None = None,
        min_score: float | None = None,
        seed: int | None = None,
        protected: Iterable[str] = (),
    ) -> Iterator[list[Variant]]:
        """Each example's variants, in order, reading a batch ahead."""
        if isinstance(examples, str | Example):
            raise LexSubConError("augment_many takes many texts: for one, call augment")
        words = [protected] if isinstance(protected, str) else list(protected)
        given = {"variants": variants, "rate": rate, "min_score": min_score, "seed": seed}
        variation = from_arguments(Variation, {**given, "protected": words})
        return self._variants(iter(examples), variation)

    def _variants(
        self, examples: Iterator[str | Example], variation: Variation
    ) -> Iterator[list[Variant]]:
        while batch := list(islice(examples, BATCH_SIZE)):
            rows = [[from_example(each)] for each in batch]
            for each, (passage,), (draws, _) in zip(
                batch, rows, self._draw(rows, variation), strict=True
            ):
                given = len(each.spans) if isinstance(each, Example) else 0  # the rest are tags'
                found = (apply(passage, edits) for (edits,) in draws)
                yield [replace(variant, spans=variant.spans[:given]) for variant in found]

    def _draw(self, rows: Sequence[Sequence[Passage]], variation: Variation) -> list[Outcome]:
        engine = self._loaded()
        from lexsubcon.augmentation.augmenter import Augmenter

        return Augmenter(engine, variation).draw(rows)

    def _identity(self) -> list[object]:
        """All that its answers rest on, but for the code and the models' revisions."""
        config = self._config.model_dump(exclude=EXECUTION_KEYS)
        return [config, self._encoder, self._blocked, self._allow_offensive]

    def _loaded(self) -> "Engine":
        if self._engine is not None:
            return self._engine
        with using_models():
            from lexsubcon.api.shared_engine import SharedEngine
            from lexsubcon.api.user_cache import open_toolkit

            if self._engine is None:  # another thread may have made it while this one waited
                self._engine = SharedEngine(
                    self._config,
                    open_toolkit(self._config, self._encoder),
                    self._blocked,
                    self._allow_offensive,
                )
        return self._engine


def _check_wishes(top: int | None, prefer: str | None) -> None:
    if top is not None and (not isinstance(top, int) or top < 1):
        raise LexSubConError(f"top must be a whole number of 1 or more, not {top!r}")
    if prefer not in (None, "simpler"):
        raise LexSubConError(f"prefer can only be 'simpler', not {prefer!r}")


def _checked(query: str | Query) -> Target | LexSubConError:
    try:
        return locate(query)
    except LexSubConError as error:
        return error
