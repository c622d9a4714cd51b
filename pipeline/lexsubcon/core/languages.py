"""The languages in which word similarity is rated."""

from lexsubcon.core.errors import LexSubConError

LANGUAGES = {"en": "English", "hr": "Croatian", "fi": "Finnish", "sl": "Slovene"}
LANGUAGE_CODES = {
    **{name.lower(): code for code, name in LANGUAGES.items()},
    **{code: code for code in LANGUAGES},
    "slovenian": "sl",
}


def language_code(name: object) -> str:
    if code := LANGUAGE_CODES.get(str(name).strip().lower()):
        return code
    known = ", ".join(f"{code} ({language})" for code, language in LANGUAGES.items())
    raise LexSubConError(f"unknown language {str(name)[:30]!r}; choose from {known}")


def group_of(language: str) -> str:
    """The other languages have few pairs, so they share their models and their fitted line."""
    return "english" if language == "en" else "other"
