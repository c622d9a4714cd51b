# The default with a larger proposer, and an entailment model that reorders its best five.
extends: default
models: {trained_proposal: FacebookAI/roberta-large}
features: [proposal, gloss, sentence, validation, learned, trained_slot, trained_proposal, entailment]
weights: {entailment: 0.1}
