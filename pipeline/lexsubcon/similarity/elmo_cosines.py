"""A2: the two words' cosine in ELMo's top layer, and in layer 0."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexsubcon.core.progress import chunks
from lexsubcon.core.vectors import Floats, dots, unit
from lexsubcon.models.elmo import Elmo
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.similarity.contexts import Context, Pair
from lexsubcon.similarity.data_files import elmo_files

TOKEN = re.compile(r"\w+|[^\w\s]")
CONTEXTS_PER_CHUNK = 128


def measure(
    pairs: Sequence[Pair], language: str, toolkit: Toolkit, *, elmo: str
) -> dict[str, Floats]:
    options, weights = elmo_files(Path(elmo))
    model = Elmo(options, weights, toolkit.device)
    toolkit.precisions_used.add("fp32")
    contexts = [each for pair in pairs for each in pair.contexts]
    found = []
    for chunk in chunks(contexts, CONTEXTS_PER_CHUNK, f"ELMo, {language}"):
        sentences, places = zip(*map(tokenise, chunk), strict=True)
        for layers, (first, second) in zip(model.layers(sentences), places, strict=True):
            found.append(dots(unit(layers[:, first]), unit(layers[:, second])))
    by_layer = np.array(found).T
    return {"top": by_layer[-1], "layer0": by_layer[0]}


def tokenise(context: Context) -> tuple[list[str], list[int]]:
    """The lower-cased tokens, and the places of the two words, each of which is one token."""
    tokens: list[str] = []
    places, done = [], 0
    for start, end in context.spans:
        tokens += [*TOKEN.findall(context.text, done, start), context.text[start:end]]
        places.append(len(tokens) - 1)
        done = end
    return [token.lower() for token in tokens + TOKEN.findall(context.text, done)], places
