"""Words in context. The names here are public; the modules inside are internal."""

from lexsubcon.augmenting.results import Change, Example, Variant
from lexsubcon.errors import LexSubConError
from lexsubcon.queries import Query
from lexsubcon.rating import RatedContext, Similarity, rate_similarity
from lexsubcon.substituter import Substituter
from lexsubcon.suggesting.results import Substitute, Suggestion
from lexsubcon.version import __version__ as __version__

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
