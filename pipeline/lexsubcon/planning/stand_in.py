"""Retires the stand-in translator once the models that it stands in for can be had."""

from pathlib import Path

from lexsubcon.errors import LexSubConError
from lexsubcon.models.hub import find_models
from lexsubcon.models.pins import read_pins
from lexsubcon.planning.step import Step

# Short, because a run whose models are all pinned must also start without a network.
TIMEOUT_SECONDS = 3.0


def stand_in_retired(translator: Step) -> bool:
    return _marker(translator).exists()


def retire_stand_in_if_possible(translator: Step) -> bool:
    """Whether it was retired just now, which gives back-translation a new key."""
    pin_file = Path(translator.paths()[0])
    try:
        if not pin_file.exists() or not any(p.stands_in_for for p in read_pins(pin_file).values()):
            return False
        for role, name in translator.settings["names"].items():
            find_models({role: name}, timeout=TIMEOUT_SECONDS)
    except LexSubConError:
        return False
    _marker(translator).touch()
    return True


def _marker(translator: Step) -> Path:
    return Path(translator.paths()[0]).with_name("stand-in-retired")
