"""A word's part of speech by Brill's lexicon and context rules, as TextBlob ships them."""

import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.util import module_from_spec, spec_from_file_location
from types import SimpleNamespace
from typing import Any

from lexsubcon.core.instances import Instance
from lexsubcon.io.lookup import Entries, Lookup

TOKEN = re.compile(r"n't|'\w+|\w+?(?=n't)|\w+(?:-\w+)*|\S")
PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


@lru_cache(maxsize=100_000)
def usual_tag(word: str, unknown: str = "") -> str:
    return str(_lexicon().get(word, unknown))


def brill_pos(instance: Instance) -> str | None:
    """None for a phrase, which the rules can't see as one word, and for a function word."""
    if len(instance.target.split()) > 1:
        return None
    # In lower case, as capitals would make a name of every word in a title.
    left, right = (
        TOKEN.findall(side.lower().replace("\u2019", "'"))
        for side in (instance.left, instance.right)
    )
    lexicon = SimpleNamespace(get=lambda word, unknown=None: usual_tag(word) or unknown)
    tagged = _tagger().find_tags(
        [*left, instance.target.lower(), *right], lexicon, context=_rules()
    )
    return PARTS_OF_SPEECH.get(tagged[len(left)][1][:2])


@cache
def _tagger() -> Any:
    """This one module of TextBlob. The package imports NLTK and SciPy, which take two seconds."""
    spec = spec_from_file_location("textblob._text", _shipped("_text.py"))
    assert spec
    assert spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    return module


@cache
def _rules() -> Any:
    rules = _tagger().Context(path=_shipped("en/en-context.txt"))
    rules.load()
    return rules


@cache
def _lexicon() -> Lookup:
    def entries() -> Entries:
        return dict(_tagger().Lexicon(_shipped("en/en-lexicon.txt")).items()).items()

    return Lookup("tags", distribution("textblob").version, entries)


def _shipped(name: str) -> str:
    return str(distribution("textblob").locate_file(f"textblob/{name}"))
