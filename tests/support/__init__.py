from pathlib import Path

import pytest

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.inflection import infer_tag

PROJECT = Path(__file__).resolve().parents[2]
BERT = "google-bert/bert-base-uncased"
MPNET = "sentence-transformers/all-mpnet-base-v2"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def marked(text, key, identifier=None):
    """An instance from `a *bright* boy` and `bright.a`."""
    left, target, right = text.split("*")
    lemma, pos = key.split(".")
    plain, start, end = left + target + right, len(left), len(left) + len(target)
    tag = infer_tag(plain, start, end, lemma, pos)
    return Instance(identifier or key, plain, start, end, lemma, pos, tag)


def not_learned(*case):
    """A right answer that the shipped adapter doesn't give. The test fails once it does."""
    reason = "the corpus has not taught the shipped adapter this"
    return pytest.param(*case, marks=pytest.mark.xfail(reason=reason, strict=True))


def starred(context):
    (a, b), (c, d), text = *context.spans, context.text
    return f"{text[:a]}*{text[a:b]}*{text[b:c]}*{text[c:d]}*{text[d:]}"
