"""The sentence pairs that the encoder is fine-tuned on (section 3.3)."""

import random
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.wordnet import Synset, WordNet

SCHEMA = pl.Schema(
    {
        "instance": pl.String,
        "kind": pl.String,
        "grade": pl.Float64,  # a gold substitute's count over the item's highest, else 1
        "back_translated": pl.Boolean,
        "substitute": pl.String,
        "original": pl.String,
        "substituted": pl.String,
    }
)
OTHER_SENSE_WORDS = 3
WRONG_WORDS = 3
PROPER_NOUN_MARK = "pn"


def substitutes_by_kind(
    instance: Instance,
    gold: Iterable[str],
    sense: Synset | None,
    wordnet: WordNet,
    candidates: Sequence[str] = (),
) -> dict[str, str]:
    """Gold substitutes, synonyms in the chosen sense, a few in other senses, and wrong candidates.

    The paper trains on the first two. The others are optional negatives.
    """
    own_forms = inflection.forms(instance.lemma, instance.pos)
    kinds = dict.fromkeys(sense.lemmas if sense else (), "synonym")
    kinds |= {word: "gold" for word in gold if word != PROPER_NOUN_MARK}
    others = [w for w in wordnet.synonyms(instance.lemma, instance.pos) if w not in kinds]
    random.Random(instance.seed).shuffle(others)
    kinds |= dict.fromkeys(others[:OTHER_SENSE_WORDS], "other_sense")
    wrong = [word for word in candidates if word not in kinds]
    random.Random(instance.seed).shuffle(wrong)
    kinds |= dict.fromkeys(wrong[:WRONG_WORDS], "wrong")
    return {word: kind for word, kind in kinds.items() if word not in own_forms}


def build_pairs(
    instance: Instance,
    back_translation: Instance | None,
    kinds: Mapping[str, str],
    counts: Mapping[str, int],
) -> pl.DataFrame:
    highest = max([1, *counts.values()])
    rows = [
        (
            instance.id,
            kind,
            counts.get(word, highest) / highest,
            sentence is back_translation,
            word,
            sentence.text,
            sentence.substituted(word, inflection.inflect(word, sentence.tag)).text,
        )
        for sentence in (instance, back_translation)
        if sentence is not None
        for word, kind in kinds.items()
    ]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")
