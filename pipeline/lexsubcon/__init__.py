"""Lexical substitution in context. The modules inside this package are internal."""

__version__ = "0.1.0"
