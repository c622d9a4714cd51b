"""The mix-up strategy: what the masked LM is shown in place of the target (equations 1 and 2)."""

from collections.abc import Sequence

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
        synonyms = wordnet.synonyms(instance.lemma, instance.pos)
        if ids := [lm.vocabulary[word] for word in synonyms if word in lm.vocabulary]:
            mixed = target_share * target + (1 - target_share) * lm.input_embeddings(ids).mean(0)
        else:
            generator = torch.Generator().manual_seed(instance.seed)
            mixed = target + noise * torch.randn(target.shape, generator=generator).to(lm.device)
        encodings.append(encoding)
        embeddings.append(mixed)
    return lm.predict(encodings, embeddings)
