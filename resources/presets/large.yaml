# The default, with an entailment model that reorders its best five. Slower, for a small gain.
extends: default
features: [proposal, gloss, sentence, validation, learned, entailment]
# Both terms are in units of log-probability, so they are added as they are.
weights: {entailment: 0.25}
standardise: false
