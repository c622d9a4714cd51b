"""How common a word is, and which substitutes are simpler than their target."""

from lexsubcon.lexicon.frequency import zipf

HARD_BELOW = 4.5  # about 3,000 words are at least this common
# Under this, a commoner word is more often wrong than right: see benchmarks/confidence.py.
LEAST_CONFIDENCE = 0.5


def is_hard(word: str) -> bool:
    return zipf(word) < HARD_BELOW


def is_simpler(word: str, target: str, confidence: float) -> bool:
    return confidence >= LEAST_CONFIDENCE and zipf(word) > zipf(target)
