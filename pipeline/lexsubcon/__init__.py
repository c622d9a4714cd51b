"""Words in context. The names here are public; the modules inside are internal."""

from lexsubcon.errors import LexSubConError
from lexsubcon.rating import RatedContext, Similarity, rate_similarity
from lexsubcon.substituter import Substituter
from lexsubcon.suggesting.queries import Query
from lexsubcon.suggesting.results import Substitute, Suggestion

__all__ = [
    "LexSubConError",
    "Query",
    "RatedContext",
    "Similarity",
    "Substitute",
    "Substituter",
    "Suggestion",
    "rate_similarity",
]
__version__ = "0.1.0"
