"""Lexical substitution in context. The names here are public; the modules inside are internal."""

from lexsubcon.errors import LexSubConError
from lexsubcon.substituter import Substituter
from lexsubcon.suggesting.queries import Query
from lexsubcon.suggesting.results import Substitute, Suggestion

__all__ = ["LexSubConError", "Query", "Substitute", "Substituter", "Suggestion"]
__version__ = "0.1.0"
