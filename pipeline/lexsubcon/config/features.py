"""The features, and what each one reads in the library. Their rules are in rules/features.smk.

A test holds the two together. Modules are named as strings, so this loads no model.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    module: str
    # Besides the instances and the candidates: "pool", or the names of other features.
    tables: tuple[str, ...] = ()
    # Keys of the config's `models`, or "finetuned_encoder".
    models: tuple[str, ...] = ()
    # Config keys, each passed to `score` under its last part.
    settings: tuple[str, ...] = ()
    # What it takes from `toolkit.files`: "gloss_table" or "ranker".
    files: tuple[str, ...] = ()


FEATURES = {
    "proposal": Feature(
        "lexsubcon.substitution.features.proposal", ("pool",), settings=("proposal.scale",)
    ),
    "gloss": Feature(
        "lexsubcon.substitution.features.gloss",
        ("pool",),
        ("senses", "gloss_encoder"),
        ("sense_method", "gloss.context"),
        ("gloss_table",),
    ),
    "sentence": Feature("lexsubcon.substitution.features.sentence", models=("finetuned_encoder",)),
    "validation": Feature(
        "lexsubcon.substitution.features.validation",
        models=("masked_lm",),
        settings=("validation.layers",),
    ),
    "learned": Feature(
        "lexsubcon.substitution.features.learned", ("validation",), files=("ranker",)
    ),
    "entailment": Feature(
        "lexsubcon.substitution.features.entailment", ("learned",), ("entailment",)
    ),
}
SLOT_VALIDATION = Feature("lexsubcon.substitution.features.slot", models=("slot_encoder",))
