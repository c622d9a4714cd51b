"""Everything that WordNet and the masked LM offer for a target, and the target's senses."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import polars as pl
from torch import Tensor

from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import POOL
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates.mixup import predict_at_target
from lexsubcon.substitution.senses import rank_senses

PHRASE_BREAK = re.compile(r"[ -]")


def build_pool(
    instances: Sequence[Instance],
    toolkit: Toolkit,
    *,
    proposals: int,
    relatives: bool,
    sense_method: str,
    **reading: Any,
) -> pl.DataFrame:
    """One row per instance. Its words are WordNet's, then the masked LM's, best first.

    `reading` has the options of `predict_at_target`.
    """
    lm, wordnet = toolkit.model("masked_lm", MaskedLM), toolkit.wordnet
    predictions = predict_at_target(instances, lm, wordnet, **reading)
    senses = rank_senses(instances, toolkit, sense_method)
    rows = [
        {
            "instance": instance.id,
            "senses": [{"synset": synset.name, "probability": share} for synset, share in ranked],
            "words": _words(instance, prediction, lm.vocabulary, wordnet, proposals, relatives),
        }
        for instance, prediction, ranked in zip(instances, predictions, senses, strict=True)
    ]
    return pl.DataFrame(rows, schema=POOL)


def _words(
    instance: Instance,
    prediction: Tensor,
    vocabulary: dict[str, int],
    wordnet: WordNet,
    proposals: int,
    relatives: bool,
) -> list[dict[str, Any]]:
    lemma, pos = instance.lemma, instance.pos
    log_probabilities = prediction.tolist()
    own_forms = {instance.target.lower(), *inflection.forms(lemma, pos)}
    proposed = _proposed_lemmas(instance, log_probabilities, vocabulary, wordnet, own_forms)
    related = [
        ("synonym", wordnet.synonyms(lemma, pos)),
        ("hypernym", wordnet.hypernyms(lemma, pos)),
        ("hyponym", wordnet.hyponyms(lemma, pos)),
    ]
    sources: dict[str, str] = {}
    for source, words in (*(related if relatives else ()), ("mixup", islice(proposed, proposals))):
        for word in words:
            if own_forms.isdisjoint([word, *PHRASE_BREAK.split(word)]):
                sources.setdefault(word, source)
    sources |= {word: "given" for word in instance.listed if word not in sources}

    def best_form(word: str) -> float | None:
        ids = [vocabulary[form] for form in inflection.forms(word, pos) if form in vocabulary]
        return max((log_probabilities[token] for token in ids), default=None)

    return [
        {"lemma": word, "source": source, "log_probability": best_form(word)}
        for word, source in sources.items()
    ]


def _proposed_lemmas(
    instance: Instance,
    log_probabilities: list[float],
    vocabulary: dict[str, int],
    wordnet: WordNet,
    own_forms: set[str],
) -> Iterator[str]:
    """The distinct lemmas of the masked LM's dictionary words, best first."""
    seen = set(own_forms)
    for word in sorted(vocabulary, key=lambda word: -log_probabilities[vocabulary[word]]):
        lemma = None if word in own_forms else wordnet.lemmatise(word, instance.pos)
        if lemma is not None and lemma not in seen:
            seen.add(lemma)
            yield lemma
