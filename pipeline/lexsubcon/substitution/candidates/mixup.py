"""What the masked LM is shown in place of the target: mix-up (equations 1 and 2), or a rival."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.wordpieces import Encoding


def predict_at_target(
    instances: Sequence[Instance],
    lm: MaskedLM,
    wordnet: WordNet,
    *,
    strategy: str,
    target_share: float,
    noise: float,
    dropout: float,
) -> list[Tensor]:
    """For each instance, log-probabilities over the vocabulary at the target's place."""
    encodings, embeddings = [], []
    for instance in instances:
        (encoding,) = lm.encode(instance, [instance.target])
        if strategy == "mask":  # the whole word, or its later pieces would give it away
            ids, start = encoding.ids, encoding.start
            encoding = Encoding([*ids[:start], lm.mask_id, *ids[encoding.end :]], start, start + 1)
        (shown,) = lm.input_embeddings([encoding.ids[encoding.start]])
        if strategy == "mixup":
            synonyms = lm.input_embeddings(synonym_ids(instance, lm.vocabulary, wordnet))
            shown = mix(shown, synonyms, target_share, noise, instance.seed)
        elif strategy == "gaussian":
            shown = _with_noise(shown, noise, instance.seed)
        elif strategy == "dropout":
            shown = _with_dropout(shown, dropout, instance.seed)
        encodings.append(encoding)
        embeddings.append(shown)
    return lm.predict(encodings, embeddings)


def synonym_ids(instance: Instance, vocabulary: Mapping[str, int], wordnet: WordNet) -> list[int]:
    synonyms = wordnet.synonyms(instance.lemma, instance.pos)
    return [vocabulary[word] for word in synonyms if word in vocabulary]


def mix(target: Tensor, synonyms: Tensor, target_share: float, noise: float, seed: int) -> Tensor:
    if len(synonyms):
        return target_share * target + (1 - target_share) * synonyms.mean(0)
    return _with_noise(target, noise, seed)


def _with_noise(target: Tensor, deviation: float, seed: int) -> Tensor:
    generator = torch.Generator().manual_seed(seed)
    return target + deviation * torch.randn(target.shape, generator=generator).to(target.device)


def _with_dropout(target: Tensor, rate: float, seed: int) -> Tensor:
    generator = torch.Generator().manual_seed(seed)
    return target * (torch.rand(target.shape, generator=generator) >= rate).to(target.device)
