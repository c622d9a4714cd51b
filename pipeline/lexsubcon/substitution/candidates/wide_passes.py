"""What the masked LM is shown, to learn which words it expects in the target's place."""

from collections.abc import Sequence

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit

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
        mixed = lm.embeddings(ids[start:end]).mean(0)
        synonyms = toolkit.wordnet.synonyms(instance.lemma, instance.pos)
        if known := [lm.vocabulary[word] for word in synonyms if word in lm.vocabulary]:
            mixed = target_share * mixed + (1 - target_share) * lm.embeddings(known).mean(0)
        else:
            mixed += np.random.default_rng(instance.seed).normal(0, noise, len(mixed))
        original = len(masked) - 1 + start
        groups.append(
            [
                TokenSequence(masked + ids[1:], [start, original], second_segment=len(masked)),
                TokenSequence(masked, [start], embeddings={start: mixed}),
            ]
        )
    return [
        dict(zip(READINGS, np.pad(rows, [(0, 0), (0, 1)], constant_values=-np.inf), strict=True))
        for rows in lm.predict(groups)
    ]
