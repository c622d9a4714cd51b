from pathlib import Path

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


def starred(context):
    (a, b), (c, d), text = *context.spans, context.text
    return f"{text[:a]}*{text[a:b]}*{text[b:c]}*{text[c:d]}*{text[d:]}"
