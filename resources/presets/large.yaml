# The most accurate sum: the wide pool and its ranker, beside the one-pass model.
extends: default
features: [one_pass, learned, sentence, entailment]
weights: {one_pass: 1, learned: 0.5, sentence: 0.05, entailment: 0.1}
