"""Words in context. The names here are public; the modules inside are internal."""

from lexsubcon.api.similarity import RatedContext, Similarity, rate_similarity
from lexsubcon.api.substituter import Substituter
from lexsubcon.augmentation.variants import Change, Example, Variant
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.queries import Query
from lexsubcon.core.version import __version__ as __version__
from lexsubcon.substitution.suggestions import Substitute, Suggestion

__all__ = [
    "Change",
    "Example",
    "LexSubConError",
    "Query",
    "RatedContext",
    "Similarity",
    "Substitute",
    "Substituter",
    "Suggestion",
    "Variant",
    "rate_similarity",
]
