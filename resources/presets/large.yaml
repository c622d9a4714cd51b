# The most accurate sum: the wide pool and its ranker, beside the one-pass model.
extends: default
features: [one_pass, learned, entailment]
weights: {one_pass: 1, learned: 0.2, entailment: 0.02}
