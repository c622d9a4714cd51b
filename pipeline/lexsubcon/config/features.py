"""The features, and what each one reads in the library. Their rules are in rules/features.smk.

A test holds the two together. Modules are named as strings, so this loads no model.
"""

from dataclasses import dataclass

ONE_PASS_ROLES = ("one_pass", "one_pass_words")
PAPER_FEATURES = ("proposal", "gloss", "sentence", "validation")
# Listing one of these brings in resources/wide.yaml.
WIDE_FEATURES = ("learned", "trained_slot", "trained_proposal", "entailment")


@dataclass(frozen=True)
class Feature:
    module: str
    meaning: str  # for the report
    # Besides the instances and the candidates: "pool", or the names of other features.
    tables: tuple[str, ...] = ()
    # Keys of the config's `models`, or "finetuned_encoder".
    models: tuple[str, ...] = ()
    # Config keys, each passed to `score` under its last part.
    settings: tuple[str, ...] = ()
    # What it takes from `toolkit.files`: "gloss_table" or "ranker".
    files: tuple[str, ...] = ()
    # Whether it sees only the config's `window` around the target.
    has_window: bool = True


FEATURES = {
    "proposal": Feature(
        "lexsubcon.substitution.features.proposal",
        "How likely a masked language model finds the candidate in the target's place.",
        ("pool",),
        settings=("proposal.scale",),
    ),
    "gloss": Feature(
        "lexsubcon.substitution.features.gloss",
        "How alike the WordNet definitions of the candidate and the target are.",
        ("pool",),
        ("senses", "gloss_encoder"),
        ("sense_method", "gloss.context"),
        ("gloss_table",),
    ),
    "sentence": Feature(
        "lexsubcon.substitution.features.sentence",
        "How little the candidate changes the embedding of the whole sentence.",
        models=("finetuned_encoder",),
    ),
    "validation": Feature(
        "lexsubcon.substitution.features.validation",
        "How little the candidate changes the encoder's state for each word of the sentence.",
        models=("masked_lm",),
        settings=("validation.layers", "validation.skip_layers", "validation.target_weight"),
    ),
    "learned": Feature(
        "lexsubcon.substitution.features.learned",
        "The log-odds that the candidate is a gold word, from trees that weigh many clues.",
        ("validation",),
        files=("ranker",),
    ),
    "one_pass": Feature(
        "lexsubcon.substitution.one_pass.stages",
        "How likely the candidate is, by one model that reads the sentence once for all its words.",
        models=ONE_PASS_ROLES,
        has_window=False,
    ),
    "trained_slot": Feature(
        "lexsubcon.substitution.features.trained_slot",
        "How well the candidate takes the target's place, by an encoder trained on gold votes.",
        ("pool",),
        ("trained_slot",),
    ),
    "trained_proposal": Feature(
        "lexsubcon.substitution.features.trained_proposal",
        "How likely the candidate is, by a masked language model trained to give substitutes.",
        ("pool",),
        ("trained_proposal", "senses"),
    ),
    "entailment": Feature(
        "lexsubcon.substitution.features.entailment",
        "How unlikely it is that the new sentence contradicts the old one.",
        ("learned",),
        ("entailment",),
    ),
}
SLOT_VALIDATION = Feature(
    "lexsubcon.substitution.features.slot",
    "How alike the encoder's states for the candidate and the target are, in this sentence.",
    models=("slot_encoder",),
    settings=("validation.slot_depth",),
)
