"""The features and what each one reads. Modules are named as strings, so this loads no model."""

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
    "proposal": Feature("lexsubcon.features.proposal", ("pool",), settings=("proposal.scale",)),
    "gloss": Feature(
        "lexsubcon.features.gloss",
        ("pool",),
        ("senses", "gloss_encoder"),
        ("sense_method", "gloss.context"),
        ("gloss_table",),
    ),
    "sentence": Feature("lexsubcon.features.sentence", models=("finetuned_encoder",)),
    "validation": Feature(
        "lexsubcon.features.validation", models=("masked_lm",), settings=("validation.layers",)
    ),
    "learned": Feature("lexsubcon.features.learned", ("validation",), files=("ranker",)),
    "entailment": Feature("lexsubcon.features.entailment", ("learned",), ("entailment",)),
}
SLOT_VALIDATION = Feature("lexsubcon.features.slot", models=("slot_encoder",))
