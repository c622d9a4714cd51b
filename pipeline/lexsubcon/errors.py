"""Errors that are shown as one line, without a traceback."""


class LexSubConError(Exception):
    """Something that the user can put right. The message says what and where."""
