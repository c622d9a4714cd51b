"""What the masked LM is shown, to learn which words it expects in the target's place."""

from collections.abc import Sequence

import numpy as np

from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import Floats
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import Encoding

# concat: the masked sentence, followed by the original (Vladika et al.'s ConCat).
# keep: the target in that original, which comes free. mix: the paper's mix-up.
READINGS = ("concat", "keep", "mix")


def read_target(
    instances: Sequence[Instance],
    toolkit: Toolkit,
    target_share: float,
    noise: float,
    mix_window: int | None,
) -> list[dict[str, Floats]]:
    """Each reading's log-probabilities by token id, with -inf at index -1 for "no token"."""
    lm = toolkit.fast_model("masked_lm", ProposalLM)
    groups = []
    for instance in instances:
        (sentence,) = lm.encode(instance, [instance.target])
        ids, start, end = sentence.ids, sentence.start, sentence.end
        mixed = lm.embeddings(ids[start:end]).mean(0)
        synonyms = toolkit.wordnet.synonyms(instance.lemma, instance.pos)
        if known := [lm.vocabulary[word] for word in synonyms if word in lm.vocabulary]:
            mixed = target_share * mixed + (1 - target_share) * lm.embeddings(known).mean(0)
        else:
            mixed += np.random.default_rng(instance.seed).normal(0, noise, len(mixed))
        mixup = lm.masked(instance.window(mix_window) if mix_window else instance, mixed)
        groups.append([_concatenated(lm.masked(instance), sentence), mixup])
    return [
        dict(zip(READINGS, np.pad(rows, [(0, 0), (0, 1)], constant_values=-np.inf), strict=True))
        for rows in lm.predict(groups)
    ]


def _concatenated(masked: TokenSequence, sentence: Encoding) -> TokenSequence:
    ids, length = [*masked.ids, *sentence.ids[1:]], len(masked.ids)
    wanted = [sentence.start, length - 1 + sentence.start]
    return TokenSequence(ids, wanted, second_segment=length)
