"""The mix-up strategy: what the masked LM is shown in place of the target (equations 1 and 2)."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from lexsubcon.instances import Instance
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.masked_lm import MaskedLM


def predict_with_mixup(
    instances: Sequence[Instance], lm: MaskedLM, wordnet: WordNet, target_share: float, noise: float
) -> list[Tensor]:
    """For each instance, log-probabilities over the vocabulary at the target's place."""
    encodings, embeddings = [], []
    for instance in instances:
        (encoding,) = lm.encode(instance, [instance.target])
        (target,) = lm.input_embeddings([encoding.ids[encoding.start]])
        synonyms = lm.input_embeddings(synonym_ids(instance, lm.vocabulary, wordnet))
        encodings.append(encoding)
        embeddings.append(mix(target, synonyms, target_share, noise, instance.seed))
    return lm.predict(encodings, embeddings)


def synonym_ids(instance: Instance, vocabulary: Mapping[str, int], wordnet: WordNet) -> list[int]:
    synonyms = wordnet.synonyms(instance.lemma, instance.pos)
    return [vocabulary[word] for word in synonyms if word in vocabulary]


def mix(target: Tensor, synonyms: Tensor, target_share: float, noise: float, seed: int) -> Tensor:
    if len(synonyms):
        return target_share * target + (1 - target_share) * synonyms.mean(0)
    generator = torch.Generator().manual_seed(seed)
    return target + noise * torch.randn(target.shape, generator=generator).to(target.device)
