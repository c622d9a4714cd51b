"""A word's part of speech by Brill's lexicon and context rules, as TextBlob ships them."""

import re

from textblob.en import lexicon, parser

from lexsubcon.core.instances import Instance

TOKEN = re.compile(r"n't|'\w+|\w+?(?=n't)|\w+(?:-\w+)*|\S")
PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


def brill_pos(instance: Instance) -> str | None:
    """None for a phrase, which the rules can't see as one word, and for a function word."""
    if len(instance.target.split()) > 1:
        return None
    # In lower case, as capitals would make a name of every word in a title.
    left, right = (
        TOKEN.findall(side.lower().replace("\u2019", "'"))
        for side in (instance.left, instance.right)
    )
    tagged = lexicon.context.apply(parser.find_tags([*left, instance.target.lower(), *right]))
    return PARTS_OF_SPEECH.get(tagged[len(left)][1][:2])
