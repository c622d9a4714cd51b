"""What the masked LM is shown, to learn which words it expects in the target's place."""

from collections.abc import Sequence

import numpy as np
import torch

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates.mixup import mix, synonym_ids

# concat: the masked sentence, followed by the original (Vladika et al.'s ConCat).
# keep: the target in that original, which comes free. mix: the paper's mix-up.
READINGS = ("concat", "keep", "mix")


def read_target(
    instances: Sequence[Instance], toolkit: Toolkit, target_share: float, noise: float
) -> list[dict[str, Floats]]:
    """Each reading's log-probabilities by token id, with -inf at index -1 for "no token"."""
    lm = toolkit.fast_model("masked_lm", ProposalLM)
    groups = []
    for instance in instances:
        (sentence,) = lm.encode(instance, [instance.target])
        ids, start, end = sentence.ids, sentence.start, sentence.end
        masked = [*ids[:start], lm.mask_id, *ids[end:]]
        target = torch.from_numpy(lm.embeddings[ids[start:end]].mean(0))
        synonyms = lm.embeddings[synonym_ids(instance, lm.vocabulary, toolkit.wordnet)]
        mixed = mix(target, torch.from_numpy(synonyms), target_share, noise, instance.seed)
        original = len(masked) - 1 + start
        groups.append(
            [
                TokenSequence(masked + ids[1:], [start, original], second_segment=len(masked)),
                TokenSequence(masked, [start], embeddings={start: mixed.numpy()}),
            ]
        )
    return [
        dict(zip(READINGS, np.pad(rows, [(0, 0), (0, 1)], constant_values=-np.inf), strict=True))
        for rows in lm.predict(groups)
    ]
