"""The library's entry point for word similarity. Models load on first use, and are kept."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from lexsubcon.api.model_lock import using_models
from lexsubcon.config import Config, load_config
from lexsubcon.core.languages import language_code
from lexsubcon.similarity.contexts import read_marks

if TYPE_CHECKING:
    from lexsubcon.api.similarity_models import Rater


@dataclass(frozen=True)
class RatedContext:
    text: str  # without the stars
    words: list[str]  # the two, in the text's order
    rating: float  # from 0, unrelated, to 10, the same meaning


@dataclass(frozen=True)
class Similarity:
    language: str
    contexts: list[RatedContext]  # one for each text
    change: float | None  # the second rating minus the first; None for one text

    @property
    def rating(self) -> float:
        """In the first text."""
        return self.contexts[0].rating

    def to_dict(self) -> dict[str, Any]:
        """The object that `lexsubcon similarity --json` prints."""
        return asdict(self)


def rate_similarity(
    text: str,
    second_text: str | None = None,
    *,
    language: str = "en",
    config: Mapping[str, Any] | None = None,
) -> Similarity:
    """How similar the two words in *stars* are in `text`, and in `second_text` if there is one.

    `language` is en, hr, fi or sl. `config` takes keys of the workflow's config, such as `device`.
    """
    code = language_code(language)
    contexts = [read_marks(text)]
    if second_text is not None:
        contexts.append(read_marks(second_text, "the second text"))
    settings = load_config(config or {}).model_dump_json()
    with using_models():
        ratings = _rater(settings).rate(contexts, code)
    rated = [RatedContext(c.text, c.words, r) for c, r in zip(contexts, ratings, strict=True)]
    return Similarity(code, rated, ratings[1] - ratings[0] if len(ratings) == 2 else None)


@lru_cache(maxsize=1)
def _rater(config: str) -> "Rater":
    from lexsubcon.api.similarity_models import Rater

    return Rater(Config.model_validate_json(config))
