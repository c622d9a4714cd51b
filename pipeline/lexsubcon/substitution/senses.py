"""Which WordNet sense a word has in its sentence."""

import math
from collections.abc import Sequence

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.glosses import embed_glosses

COSINE_SCALE = 10
GLOSS_MATCHES = 1  # GlossBERT's label
Question = tuple[Instance, Synset]


def rank_senses(
    instances: Sequence[Instance], toolkit: Toolkit, method: str
) -> list[list[tuple[Synset, float]]]:
    """Each target's senses with their probabilities, likeliest first. Empty outside WordNet."""
    senses = [toolkit.wordnet.senses(each.lemma, each.pos) for each in instances]
    questions = [
        (instance, synset)
        for instance, synsets in zip(instances, senses, strict=True)
        if len(synsets) > 1  # a word with one sense needs no model
        for synset in synsets
    ]
    if method == "auto":
        is_encoder = (toolkit.folders["senses"] / "modules.json").is_file()
        method = "embedding" if is_encoder else "glossbert"
    scores = iter(METHODS[method](questions, toolkit))
    rankings = []
    for synsets in senses:
        logits = [next(scores) if len(synsets) > 1 else 0.0 for _ in synsets]
        weights = np.exp(np.subtract(logits, max(logits, default=0)))
        probabilities = (weights / weights.sum()).tolist()
        rankings.append(sorted(zip(synsets, probabilities, strict=True), key=lambda s: -s[1]))
    return rankings


def choose_senses(
    instances: Sequence[Instance], toolkit: Toolkit, method: str
) -> list[Synset | None]:
    return [ranked[0][0] if ranked else None for ranked in rank_senses(instances, toolkit, method)]


def _by_embedding(questions: Sequence[Question], toolkit: Toolkit) -> list[float]:
    encoder = toolkit.fast_model("senses", SentenceEncoder)
    sentences = encoder.embed([instance.text for instance, _ in questions])
    glosses = embed_glosses([synset for _, synset in questions], toolkit, "senses")
    return [
        COSINE_SCALE * float(sentences[instance.text] @ glosses[synset.gloss])
        + math.log(synset.count(instance.lemma) + 1)
        for instance, synset in questions
    ]


def _by_glossbert(questions: Sequence[Question], toolkit: Toolkit) -> list[float]:
    pairs = [
        (
            f'{instance.left}"{instance.target}"{instance.right}'.lower(),
            f"{instance.target} : {synset.definition}".lower(),
        )
        for instance, synset in questions
    ]
    return toolkit.model("senses", PairClassifier).log_probabilities(pairs, GLOSS_MATCHES)


METHODS = {"embedding": _by_embedding, "glossbert": _by_glossbert}
