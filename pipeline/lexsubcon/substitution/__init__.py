"""Lexical substitution: candidates, then features, their weighted sum, and the wording."""
