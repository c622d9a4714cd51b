# The default with a larger proposer, and an entailment model that reorders its best five.
extends: default
models: {trained_proposal: FacebookAI/roberta-large}
features: [proposal, gloss, sentence, validation, learned, trained_slot, trained_proposal, entailment]
weights: {trained_proposal: 1, entailment: 0.1}
pool: {mix_window: null}
